"""How many tables and lookups of each kind are generated. A change here makes only the changed batches again."""

# For each batch of generated tables: the fewest and most rows, the number of tables, their weight in all, their domain.
GENERATED = (
    (2, 14, 2000, 11.0, None),
    (15, 300, 700, 9.0, None),
    (300, 3000, 140, 7.0, None),
    (4000, 30_000, 8, 1.5, None),
    (1500, 15_000, 16, 2.0, "people"),  # the commonest large table
    (15, 300, 300, 2.0, "people"),
    (2, 14, 1200, 10.0, "close calls"),
    (15, 90, 400, 7.5, "close calls"),
    (90, 1000, 50, 1.5, "close calls"),
    (4, 40, 500, 2.5, "references"),
    (8, 300, 200, 1.5, "descriptions"),
    (300, 12_000, 50, 5.0, "descriptions"),
    (4, 60, 400, 3.5, "changing people"),
    (60, 5000, 160, 9.0, "changing people"),
    (6, 60, 150, 1.5, "namesakes"),
    (60, 3000, 70, 4.0, "namesakes"),
    (10, 100, 160, 1.0, "strangers"),
    (100, 2000, 330, 11.0, "strangers"),
    (8, 100, 160, 1.5, "movers"),
    (100, 2000, 140, 5.0, "movers"),
    (20, 1000, 40, 1.0, "keyed people"),
    (1500, 20_000, 14, 2.5, "keyed people"),
    (100, 2000, 60, 2.0, "institutions"),
    (20, 1500, 70, 2.0, "specifications"),
    (60, 9000, 36, 1.8, "many spellings"),
    (8, 300, 120, 1.5, "hierarchies"),
    (300, 4000, 50, 4.0, "hierarchies"),
    (20, 300, 80, 1.2, "two sources"),
    (300, 4000, 60, 4.0, "two sources"),
    (8, 1000, 60, 1.5, "posts"),
    (2, 14, 500, 3.0, "near names"),
    (15, 600, 360, 7.0, "near names"),
    (2, 14, 250, 1.2, "respellings"),
    (15, 600, 60, 1.0, "respellings"),
    (2, 14, 250, 1.5, "scripts"),
    (15, 600, 140, 2.5, "scripts"),
    (4, 300, 150, 1.0, "handles"),
)
# For each batch of generated lookups: the fewest and most rows, the number of lookups, and their weight in all.
GENERATED_LOOKUPS = ((2, 12, 800, 7.0), (13, 200, 350, 6.0), (200, 2000, 80, 6.0))
# Likewise for joins in which only a few rows are asked for, and then their kind.
SHORT_JOINS = ((30, 800, 500, 2.5, None), (30, 500, 350, 2.5, "retold"))
