"""Seeded generators of labelled tables. Each table draws its own columns, formats, clusters and damage."""

import polars as pl

from training.generators.assembly import assemble, draw_duplicates
from training.generators.domains import (
    changing_people,
    close_calls,
    descriptions,
    events,
    hierarchies,
    lists,
    many_spellings,
    near_names,
    organisations,
    people,
    places,
    posts,
    products,
    registers,
    scripts,
    specifications,
    two_sources,
    works,
)
from training.generators.draws import Draws
from training.generators.real import copy_reference
from training.tables import Table

__all__ = ["DOMAINS", "generate", "with_copies"]

DOMAINS = {
    "people": people.people,
    "organisations": organisations.organisations,
    "institutions": organisations.institutions,
    "products": products.products,
    "transactions": events.transactions,
    "works": works.works,
    "places": places.places,
    "answers": lists.answers,
    "references": lists.references,
    "registers": registers.registers,
    "close calls": close_calls.close_calls,
    "descriptions": descriptions.descriptions,
    "posts": posts.posts,
    "scripts": scripts.scripts,
    "near names": near_names.near_names,
    "respellings": near_names.respellings,
    "handles": near_names.handles,
    "changing people": changing_people.changing_people,
    "namesakes": changing_people.namesakes,
    "strangers": changing_people.strangers,
    "movers": changing_people.movers,
    "keyed people": people.keyed_people,
    "specifications": specifications.specifications,
    "hierarchies": hierarchies.hierarchies,
    "many spellings": many_spellings.many_spellings,
    "two sources": two_sources.two_sources,
}
_SHARES = (22, 15, 5, 13, 8, 9, 10, 6, 16, 8)  # of the first domains. The others come only when asked for


def generate(
    seed: int, rows: int, domain: str | None = None, duplicates: float | None = None, may_widen: bool = False
) -> Table:
    """A table of about `rows` rows, of which the share `duplicates` are copies. It may get columns that say little."""
    draws = Draws(f"{seed} {domain}")
    domain = domain or draws.choices(list(DOMAINS)[: len(_SHARES)], _SHARES)[0]
    recipe = DOMAINS[domain](draws, rows)
    if duplicates is None:
        duplicates = draw_duplicates(draws, rows) if recipe.duplicates is None else recipe.duplicates
    return assemble(draws, recipe, rows, duplicates, f"{domain}-{seed}", may_widen)


def with_copies(reference: pl.DataFrame, seed: int, name: str, family: str) -> Table:
    """Every distinct row of a real list, and damaged copies of some."""
    return copy_reference(Draws(f"{seed} {name}"), reference, name, family)
