"""Which columns of the left table are compared with which of the right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from strsim.errors import OptionError
from strsim.matcher.prepare.fields import MOST_FIELDS, Cleaning
from strsim.matcher.prepare.keys import joined
from strsim.records.inputs.columns import ColumnPair, compared_columns, on_either_side
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_text_column, is_comparable
from strsim.runtime.arrays import even_sample
from strsim.text.column_names import Names, as_list, find_column, find_columns, folded
from strsim.wording import listed, quoted

SAMPLE_ROWS = 20_000
MOST_READ = 200  # columns
ENOUGH_SHARED = 0.25  # of the smaller column's distinct words; unrelated columns share far fewer
FEW_WORDS = 20  # with fewer, two columns of one name may share no word by chance
MOSTLY_SHARED = 0.7  # two columns of one table with this share of words in common are copies


def values_of(table: pl.DataFrame, groups: Sequence[Sequence[str]], any_length: bool) -> list[pl.Series]:
    """Each group of columns as one column of text."""
    return [
        joined([as_text_column(table.get_column(name), any_length).replace("", None) for name in names]).alias(
            " + ".join(names)
        )
        for names in groups
    ]


def pair_columns(
    tables: tuple[pl.DataFrame, pl.DataFrame], spec: MatchSpec, left_on: Names, right_on: Names
) -> tuple[list[ColumnPair], MatchSpec]:
    """Also gives the spec with its rules under the left table's names.

    The rule alone judges a `within` column. It stays among the pairs only if there is no other.
    """
    found = _paired(tables, spec, left_on, right_on)
    ruled = {name: _pair_of_rule(name, tables, found, spec) for name in spec.rule_columns}
    spec = spec.with_rules_renamed(lambda name: ruled[name][0])
    spec = replace(spec, right_names=dict(ruled.values()))
    return [pair for pair in found if not set(pair.left) <= set(spec.within)] or found, spec


def _pair_of_rule(
    name: str, tables: tuple[pl.DataFrame, pl.DataFrame], pairs: list[ColumnPair], spec: MatchSpec
) -> tuple[str, str]:
    """The columns of that name, or else the one that has it and the one that it is paired with."""
    left, right = (
        [name] if name in table.columns else [own for own in table.columns if folded(own) == folded(name)]
        for table in tables
    )
    if left and (right or name in spec.right_names):
        return left[0], find_column(spec.right_names.get(name, name), tables[1].columns)
    side, name = (0, left[0]) if left else (1, right[0])
    if not any(name in pair[side] for pair in pairs):
        taken = [[own for pair in pairs for own in pair[place]] for place in (0, 1)]
        spare = (
            _words(table, informative_columns(table, own), spec.cleaning)
            for table, own in zip(tables, taken, strict=True)
        )
        pairs = _by_name_and_content(*spare)
    for pair in pairs:
        if name in pair[side] and len(pair.left) == len(pair.right) == 1:
            return pair.left[0], pair.right[0]
    raise OptionError(
        f"a rule names {quoted(name)}, but no one column of the {'left' if side else 'right'} table goes with it; "
        "pair it with one in --left-on and --right-on"
    )


def _paired(
    tables: tuple[pl.DataFrame, pl.DataFrame], spec: MatchSpec, left_on: Names, right_on: Names
) -> list[ColumnPair]:
    """As the user or a saved model said, or else by name and then by content."""
    ids, excluded = on_either_side(spec.id, tables), on_either_side(spec.exclude, tables)
    if spec.column_pairs is not None and not (as_list(left_on) or as_list(right_on)):
        return [_found_again(pair, tables) for pair in spec.column_pairs]
    columns, cleaning, kind, left_out = spec.columns, spec.cleaning, spec.kind, list(map(list.__add__, ids, excluded))
    if as_list(columns) and (as_list(left_on) or as_list(right_on)):
        raise OptionError("give -c for columns that both tables have, or else --left-on and --right-on")
    left, right = (
        [name for name in find_columns(as_list(typed) or columns, table.columns) if name not in out]
        for typed, table, out in zip((left_on, right_on), tables, left_out, strict=True)
    )
    if kind in ("sets", "vectors") and not (left and right):
        sides = zip((left, right), tables, left_out, strict=True)
        left, right = (named or compared_columns(table, None, out, None, kind) for named, table, out in sides)
        right = left if sorted(left) == sorted(right) else right
    if left and right:
        if len(left) == len(right):
            return [ColumnPair((a,), (b,)) for a, b in zip(left, right, strict=True)]
        return [ColumnPair(tuple(left), tuple(right))]
    left, right = (
        named or informative_columns(table, out)
        for named, table, out in zip((left, right), tables, left_out, strict=True)
    )
    if len(left) == len(right) == 1:
        return [ColumnPair((left[0],), (right[0],))]
    left, right = _worth_reading(left, right), _worth_reading(right, left)
    found = _by_name_and_content(_words(tables[0], left, cleaning), _words(tables[1], right, cleaning))
    if not found:
        raise OptionError(
            f"cannot tell which of {listed(left)} goes with {listed(right)}; give --left-on and --right-on"
        )
    return found[:MOST_FIELDS]


def _worth_reading(names: list[str], others: list[str]) -> list[str]:
    """Of a wide table: the first columns that both tables have, in either's order, and the first that one lacks."""
    own, theirs = ([*map(folded, side)] for side in (names, others))
    shared = set(own) & set(theirs)
    kinds = ([n for n in own if n in shared], [n for n in theirs if n in shared], [n for n in own if n not in shared])
    kept = {name for kind in kinds for name in kind[:MOST_READ]}
    return [name for name in names if folded(name) in kept]


def _found_again(pair: ColumnPair, tables: tuple[pl.DataFrame, pl.DataFrame]) -> ColumnPair:
    return ColumnPair._make(
        tuple(find_columns(names, table.columns)) for names, table in zip(pair, tables, strict=True)
    )


def informative_columns(table: pl.DataFrame, left_out: Sequence[str]) -> list[str]:
    usable = [column for column in table if is_comparable(column) and column.name not in left_out]
    return [column.name for column in [column for column in usable if not _numbers_rows(column)] or usable]


def _numbers_rows(column: pl.Series) -> bool:
    numbers = column.cast(pl.String).str.extract(r"^\D{0,4}(\d{1,9})$").cast(pl.Int64)
    if numbers.has_nulls() or numbers.n_unique() < len(numbers):
        return False
    return len(numbers) > 0 and int(np.ptp(numbers.to_numpy())) < 3 * len(numbers)


def _words(table: pl.DataFrame, names: Sequence[str], cleaning: Cleaning) -> dict[str, set[str]]:
    """The words of a sample of each column. Short numbers are left out, since any column may have them."""
    rows = even_sample(0, table.height, SAMPLE_ROWS)
    keys = (
        cleaning.keys(as_text_column(table.get_column(name).gather(rows), True).str.head(1000)).str.head(200)
        for name in names
    )
    found = (
        column.str.extract_all(r"\p{Han}|[\w&&\P{Han}]*\pL[\w&&\P{Han}]*|\d{4,}").explode().drop_nulls()
        for column in keys
    )
    return {name: set(words.drop_nulls().unique()) for name, words in zip(names, found, strict=True)}


def _by_name_and_content(left: dict[str, set[str]], right: dict[str, set[str]]) -> list[ColumnPair]:
    def plain(name: str) -> str:
        return "".join(filter(str.isalnum, folded(name)))

    def shared(a: str, b: str) -> float:
        return len(left[a] & right[b]) / max(min(len(left[a]), len(right[b])), 1)

    spelled = {plain(name): name for name in right}
    named = {a: spelled.pop(plain(a)) for a in left if plain(a) in spelled}
    # Two columns called "id" or "notes" may have nothing to do with each other.
    related = {a: b for a, b in named.items() if shared(a, b) or min(len(left[a]), len(right[b])) < FEW_WORDS}
    pairs = [([a], [b]) for a, b in related.items()]
    rest = [a for a in left if a not in named][:MOST_READ], list(spelled.values())[:MOST_READ]
    for share, a, b in sorted(((shared(a, b), a, b) for a in rest[0] for b in rest[1]), key=lambda link: -link[0]):
        holding = [pair for pair in pairs if a in pair[0] or b in pair[1]]
        if share < ENOUGH_SHARED or len(holding) > 1:
            continue
        if not holding:
            pairs.append(([a], [b]))
        elif b in holding[0][1] and len(holding[0][1]) == 1 and _is_new_part(left, a, holding[0][0]):
            holding[0][0].append(a)
        elif a in holding[0][0] and len(holding[0][0]) == 1 and _is_new_part(right, b, holding[0][1]):
            holding[0][1].append(b)
    pairs = pairs or [([a], [b]) for a, b in named.items()]
    found = [ColumnPair(tuple(n for n in left if n in a), tuple(n for n in right if n in b)) for a, b in pairs]
    return sorted(found, key=lambda pair: list(left).index(pair.left[0]))


def _is_new_part(words: dict[str, set[str]], name: str, parts: Sequence[str]) -> bool:
    """True for a family name beside a given name. False for a second copy of the same column."""
    return all(
        len(words[name] & words[part]) < MOSTLY_SHARED * min(len(words[name]), len(words[part])) for part in parts
    )
