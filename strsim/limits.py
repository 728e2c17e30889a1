"""The stated limits, each far above real use. Past one, a job is refused before it can exhaust the machine."""

from strsim.errors import LimitError
from strsim.runtime.machine import usable_memory

LONGEST_CELL = 10_000_000
LONGEST_COMPARED_VALUE = 100_000
MOST_COLUMNS = 20_000
# Any file may unpack to this much. Beyond that, it may unpack to its own size times MOST_EXPANSION.
FREE_BYTES = 256_000_000
FREE_CELLS = 50_000_000
MOST_EXPANSION = 100
LARGEST_DOCUMENT_FILE = 100_000_000
LONGEST_DOCUMENT = 10_000_000
LONGEST_COLLECTION = 500_000_000

BYTES_PER_PAIR = 64  # at the peak, while pairs are sorted
PAIRS_THAT_ALWAYS_FIT = 5_000_000


def most_unpacked_bytes(packed_bytes: int) -> int:
    return max(FREE_BYTES, packed_bytes * MOST_EXPANSION)


def check_unpacked_size(unpacked_bytes: int, packed_bytes: int) -> None:
    if unpacked_bytes > (most := most_unpacked_bytes(packed_bytes)):
        raise LimitError(f"it unpacks to over {most // 10**6:,} MB, the limit for its size; save it as plain CSV")


def check_shape(rows: int, columns: int, file_bytes: int) -> None:
    """Refuse a table that is too wide, or nearly all gaps, before any memory is set aside for it."""
    if columns > MOST_COLUMNS:
        raise LimitError(f"it has {columns:,} columns, and the limit is {MOST_COLUMNS:,}; check its line ends")
    if rows * columns > (most := max(FREE_CELLS, file_bytes * 4)):
        raise LimitError(
            f"it spans {rows:,} rows by {columns:,} columns, and the limit for its size is {most:,} cells; "
            "remove stray cells or unused columns"
        )


def pairs_fit(count: float) -> bool:
    return count <= PAIRS_THAT_ALWAYS_FIT or count * BYTES_PER_PAIR <= 0.8 * usable_memory()


def check_pair_count(count: float, advice: str = "raise the threshold or lower the distance") -> None:
    if not pairs_fit(count):
        raise LimitError(
            f"about {count / 1e6:,.0f} million pairs qualify, which need {count * BYTES_PER_PAIR / 1e9:,.0f} GB, "
            f"more than fits in memory; {advice}"
        )
