"""The kernel that measures the features of `features.py` for pairs of records, column by column."""

from typing import Any

import numpy as np

from strsim.matcher.prepare._token_kernels import (
    COMMON_WORD,
    DIGITS_ONLY,
    FIRST_VARIANT,
    FOREIGN_WORD,
    GIVEN_NAME,
    IDEOGRAPH,
    KNOWN_NAME,
    KNOWN_WORD,
    LATIN,
    LETTER,
    NUMBER,
    QUANTITY,
    ROMANISABLE,
)
from strsim.matcher.score import features as f
from strsim.matcher.score._difference_kernels import MOST_SURPRISE
from strsim.matcher.score._pairing_kernels import (
    MOST_TOKENS,
    PARTNER,
    RELATION,
    find_misplaced,
    note_tokens,
    pair_off,
    word,
)
from strsim.matcher.score._spelling_kernels import compare_spelling, describe_edit, edits, shared_ends
from strsim.runtime.arrays import Floats, Ints, Structs
from strsim.runtime.jit import inlined, no_alloc_kernel, slicing
from strsim.runtime.simd import prefetch

DESIGNATORS, VARIANTS, VERSION = 255, 7 * FIRST_VARIANT, 8 * FIRST_VARIANT
KNOWN = KNOWN_WORD | FOREIGN_WORD | KNOWN_NAME
LOGS = (np.log1p(np.arange(1024)) / 4).astype(np.float32)  # counts and lengths, brought to about 0 to 1
OWN_WORDS, OTHER_WORDS, SHARED_WORDS = range(3)


@inlined
def _log(count: int) -> float:
    return LOGS[min(count, len(LOGS) - 1)]


@inlined
def _in_order(two: Floats, x: float, y: float) -> None:
    two[0], two[1] = min(x, y), max(x, y)


@slicing
def _tokens(values: Any, value: int) -> Structs:
    start = values.token_offsets[value]
    return values.tokens[start : min(values.token_offsets[value + 1], start + MOST_TOKENS)]


@inlined
def _weight(tokens: Structs, links: Ints, at: int, partners: Structs) -> float:
    """A mistyped word is rare and would weigh too much, so a token weighs no more than its partner."""
    weight, relation = tokens[at]["weight"], links[RELATION, at]
    is_paired = relation != f.UNMATCHED and relation != f.MISPLACED
    return min(weight, partners[links[PARTNER, at]]["weight"]) if is_paired else weight


@no_alloc_kernel
def _tally(tokens: Structs, links: Ints, partners: Structs, related: Floats) -> tuple[float, float]:
    """Add each token's weight to its relation. Returns the weight left over, and the weight in all."""
    unmatched = total = 0.0
    for at in range(len(tokens)):
        weight = _weight(tokens, links, at, partners)
        related[links[RELATION, at]] += weight
        unmatched += weight * (links[RELATION, at] == f.UNMATCHED)
        total += weight
    return unmatched, total


@no_alloc_kernel
def _describe_unmatched(tokens: Structs, links: Ints, side: int, scale: float, out: Any) -> int:
    """Also returns the marks of the tokens that have no equal partner."""
    count = marks = words = known = names = near_marks = 0
    for at in range(len(tokens)):
        token, relation = tokens[at], links[RELATION, at]
        if relation == f.UNMATCHED:
            count += 1
            marks |= token["marks"]
            words += token["marks"] & KNOWN_WORD > 0
            known, names = known + (token["marks"] & KNOWN > 0), names + (token["marks"] & KNOWN_NAME > 0)
            out["rarest_unmatched"][side] = max(out["rarest_unmatched"][side], token["weight"] * scale)
            out["commonest_unmatched"][side] = max(out["commonest_unmatched"][side], _log(token["count"] - 1))
            if token["marks"] & (NUMBER | DIGITS_ONLY) == NUMBER or (token["marks"] & NUMBER and token["length"] > 4):
                out["unmatched_code"][side] = max(out["unmatched_code"][side], token["weight"] * scale)
        elif relation in (f.TYPO, f.NUMBER_TYPO, f.SHORTENED, f.PART):
            near_marks |= token["marks"]
    out["all_matched"][side], out["unmatched_count"][side] = count == 0, _log(count)
    out["unmatched_words"][side] = words / max(count, 1)
    out["unmatched_known"][side], out["unmatched_names"][side] = known / max(count, 1), names / max(count, 1)
    out["unmatched_version"][side] = marks & VERSION > 0
    out["unmatched_number"][side], out["unmatched_letter"][side] = marks & NUMBER > 0, marks & LETTER > 0
    out["unmatched_designator"][side] = marks & DESIGNATORS & ~(NUMBER | LETTER) > 0
    out["unmatched_variant"][side], out["unmatched_given_name"][side] = marks & VARIANTS > 0, marks & GIVEN_NAME > 0
    out["first_unmatched"][side] = links[RELATION, 0] == f.UNMATCHED
    out["last_unmatched"][side] = links[RELATION, len(tokens) - 1] == f.UNMATCHED
    return marks | near_marks


@no_alloc_kernel
def _describe_matched(xs: Structs, links: Ints, scale: float, out: Any) -> None:
    last = last_number = -1
    weight = count = words = names = 0.0
    for at in range(len(xs)):
        if links[RELATION, at] == f.EQUAL:
            count, words = count + 1, words + (xs[at]["marks"] & KNOWN_WORD > 0)
            names += xs[at]["marks"] & KNOWN_NAME > 0
            partner, rarity = links[PARTNER, at], xs[at]["weight"] * scale
            weight += rarity
            out["rarest_equal"] = max(out["rarest_equal"], rarity)
            out["reordered"] = max(out["reordered"], partner < last)
            last = partner
            if xs[at]["marks"] & NUMBER:
                out["rarest_equal_number"] = max(out["rarest_equal_number"], rarity)
                out["numbers_moved"] = max(out["numbers_moved"], partner < last_number)
                last_number = partner
    out["equal_weight"], out["equal_words"] = _log(int(4 * weight)), words / max(count, 1)
    out["equal_names"] = names / max(count, 1)
    out["equal_rarity"] = min(weight / MOST_SURPRISE, 1.0)


@inlined
def _describe_equal(xs: Structs, scale: float, out: Any) -> None:
    weight = words = names = 0.0
    for at in range(len(xs)):
        weight += xs[at]["weight"] * scale
        words, names = words + (xs[at]["marks"] & KNOWN_WORD > 0), names + (xs[at]["marks"] & KNOWN_NAME > 0)
    out["equal"] = out["similarity"] = 1
    out["equal_names"] = names / max(len(xs), 1)
    out["equal_rarity"], out["equal_words"] = min(weight / MOST_SURPRISE, 1.0), words / max(len(xs), 1)


@no_alloc_kernel
def _describe_typos(a: Ints, xs: Structs, b: Ints, ys: Structs, links: Ints, masks: Ints, out: Any) -> None:
    """Describe the least convincing typo: the one whose rarer spelling most records use."""
    count, worst, most = 0, 0, -1
    for at in range(len(xs)):
        if links[RELATION, at] == f.TYPO:
            x, y = xs[at], ys[links[PARTNER, at]]
            count += 1
            use = min(x["count"], y["count"]) + 3 * (x["marks"] & KNOWN > 0 and y["marks"] & KNOWN > 0)
            if use > most:
                worst, most = at, use
    if not count:
        return
    x, y = xs[worst], ys[links[PARTNER, worst]]
    short, long = (word(a, x), word(b, y)) if x["length"] <= y["length"] else (word(b, y), word(a, x))
    describe_edit(short, long, out["typo_sort"])
    out["typos"], out["typo_length"] = _log(2 * count), _log(len(short))
    out["typo_edits"] = (edits(short, long, masks) - 1) / 2
    out["typo_in_given_names"] = x["marks"] & y["marks"] & GIVEN_NAME > 0
    _in_order(out["typo_counts"], _log(x["count"] - 1), _log(y["count"] - 1))
    _in_order(out["typo_words"], x["marks"] & KNOWN_WORD > 0, y["marks"] & KNOWN_WORD > 0)
    _in_order(out["typo_known"], x["marks"] & KNOWN > 0, y["marks"] & KNOWN > 0)
    _in_order(out["typo_names"], x["marks"] & KNOWN_NAME > 0, y["marks"] & KNOWN_NAME > 0)
    _in_order(out["typo_common"], x["marks"] & COMMON_WORD > 0, y["marks"] & COMMON_WORD > 0)


@inlined
def _scripts(tokens: Structs) -> int:
    marks = 0
    for at in range(len(tokens)):
        marks |= tokens[at]["marks"]
    return ROMANISABLE if marks & ROMANISABLE else marks & LATIN


@no_alloc_kernel
def _compare_tokens(
    a: Ints, xs: Structs, b: Ints, ys: Structs, links: Ints, masks: Ints, scale: float, out: Any
) -> None:
    related = out["related"]
    own_unmatched, own_total = _tally(xs, links[0], ys, related)
    other_unmatched, other_total = _tally(ys, links[1], xs, related)
    for relation in range(f.RELATIONS):
        related[relation] /= own_total + other_total
    side = int(own_unmatched > other_unmatched)
    out["left_has_more"] = np.sign(own_unmatched - other_unmatched)
    out["unmatched_share"][side], out["unmatched_share"][1 - side] = (
        own_unmatched / own_total,
        other_unmatched / other_total,
    )
    both = _describe_unmatched(xs, links[0], side, scale, out) & _describe_unmatched(ys, links[1], 1 - side, scale, out)
    out["other_number"], out["other_designator"] = both & NUMBER > 0, both & DESIGNATORS & ~NUMBER > 0
    out["other_variant"], out["other_given_name"] = both & VARIANTS > 0, both & GIVEN_NAME > 0
    out["other_quantity"] = both & QUANTITY > 0
    out["ideographs"] = (xs[0]["marks"] | ys[0]["marks"]) & IDEOGRAPH > 0
    _describe_matched(xs, links[0], scale, out)
    _describe_typos(a, xs, b, ys, links[0], masks, out)
    # For people to read, and to sort pairs roughly: tokens that are only related count half.
    exact = related[f.EQUAL] + related[f.JOINED]
    out["similarity"] = min(max((1 - related[f.UNMATCHED] + exact) / 2, 2 * out["spelling"] - 1), 0.99)


@no_alloc_kernel
def _compare_amounts(own: Any, other: Any, out: Any) -> None:
    gap = abs(own["amount"] - other["amount"])
    if np.isfinite(gap):
        out["amounts"] = 1
        out["near_in_ratio"] = -np.log(gap / (abs(own["amount"]) + abs(other["amount"]) + 1e-12) + 1e-6) / 14
        out["near_in_size"] = max(-np.log(gap + 1e-4) / 9, -1.0)
        out["near_in_rank"] = -np.log(abs(own["rank"] - other["rank"]) + 1e-5) / 11


@inlined
def _describe_sizes(a: Any, u: int, b: Any, v: int, scale: float, out: Any) -> None:
    own, other = a.facts[u], b.facts[v]
    _in_order(out["rarity"], a.values.information[u] * scale, b.values.information[v] * scale)
    _in_order(out["records"], _log(own["records"] - 1), _log(other["records"] - 1))
    _in_order(out["rows"], _log(own["rows"] - 1), _log(other["rows"] - 1))
    ours, theirs = a.values.offsets, b.values.offsets
    _in_order(out["characters"], _log(ours[u + 1] - ours[u]), _log(theirs[v + 1] - theirs[v]))
    ours, theirs = a.values.token_offsets, b.values.token_offsets
    _in_order(out["tokens"], _log(ours[u + 1] - ours[u]), _log(theirs[v + 1] - theirs[v]))


@no_alloc_kernel
def _describe_lone(xs: Structs, links: Ints, cells: Ints, field: int, other: Any, noted: Ints, out: Any) -> None:
    """A cell whose counterpart is blank. Its words may stand in another column."""
    out["one_blank"] = 1
    links[RELATION, : len(xs)] = f.UNMATCHED
    find_misplaced(xs, links, cells, field, other.tokens, other.token_offsets, noted)
    for at in range(len(xs)):
        out["related"][f.MISPLACED] += (links[RELATION, at] == f.MISPLACED) / len(xs)


@inlined
def _words_hash(tokens: Structs, links: Ints, equal: bool, field: int) -> int:
    total = field + 1
    for at in range(len(tokens)):
        total += tokens[at]["hash"] * ((links[RELATION, at] == f.EQUAL) == equal)
    return total & 0x7FFFFFFF


@no_alloc_kernel
def compare(
    a: Any, b: Any, same: bool, left: Ints, right: Ints, scratch: tuple[Ints, Ints, Ints], out: Structs, swaps: Ints
) -> None:
    """Fill `out[pair, field]`, which starts zeroed. `a` and `b` are `Side`s, and `same` says that they are one table.

    For the first column whose cells differ, `swaps[pair]` gets hashes of each one's own words, and of the rest.
    """
    ours, theirs, (masks, links, noted) = a.values, b.values, scratch
    for pair in range(len(left)):
        own_cells, other_cells = a.cells[left[pair]], b.cells[right[pair]]
        prefetch(b.cells, right[min(pair + 3, len(left) - 1)])
        for field in range(len(own_cells)):  # each pair's values lie anywhere in memory, so load them early
            soon, sooner = (
                b.cells[right[min(pair + 2, len(left) - 1)], field],
                b.cells[right[min(pair + 1, len(left) - 1)], field],
            )
            prefetch(theirs.offsets, soon)
            prefetch(theirs.token_offsets, soon)
            prefetch(theirs.information, soon)
            prefetch(b.facts, soon)
            prefetch(theirs.chars, theirs.offsets[max(sooner, 0)])
            prefetch(theirs.tokens, theirs.token_offsets[max(sooner, 0)])
        if not pair or left[pair] != left[pair - 1]:
            note_tokens(own_cells, ours.tokens, ours.token_offsets, noted[0])
        note_tokens(other_cells, theirs.tokens, theirs.token_offsets, noted[1])
        for field in range(len(own_cells)):
            u, v, found, scale = own_cells[field], other_cells[field], out[pair, field], b.rarity_scales[field]
            if u < 0 or v < 0:
                if u >= 0:
                    _describe_sizes(a, u, a, u, scale, found)
                    _describe_lone(_tokens(ours, u), links[0], other_cells, field, theirs, noted[1], found)
                elif v >= 0:
                    _describe_sizes(b, v, b, v, scale, found)
                    _describe_lone(_tokens(theirs, v), links[0], own_cells, field, ours, noted[0], found)
                continue
            found["both_filled"] = 1
            _describe_sizes(a, u, b, v, scale, found)
            x, y = (
                ours.chars[ours.offsets[u] : ours.offsets[u + 1]],
                theirs.chars[theirs.offsets[v] : theirs.offsets[v + 1]],
            )
            if same:
                is_equal = a.numbers[u] == b.numbers[v] if len(a.numbers) else u == v
            else:
                is_equal = len(x) == len(y) and shared_ends(x, y)[0] == len(x)
            if is_equal and not found["romanised"]:
                _describe_equal(_tokens(ours, u), scale, found)
                continue
            xs, ys = _tokens(ours, u), _tokens(theirs, v)
            if not len(xs) or not len(ys):
                continue
            compare_spelling(x if len(x) <= len(y) else y, y if len(x) <= len(y) else x, masks, LOGS, found)
            found["run_of_starts"] = pair_off(x, xs, y, ys, links, masks)
            found["romanised"] = max(found["romanised"], _scripts(xs) | _scripts(ys) == LATIN | ROMANISABLE)
            find_misplaced(xs, links[0], other_cells, field, theirs.tokens, theirs.token_offsets, noted[1])
            find_misplaced(ys, links[1], own_cells, field, ours.tokens, ours.token_offsets, noted[0])
            _compare_tokens(x, xs, y, ys, links, masks, scale, found)
            found["left_has_more"] *= not same
            found["left_is_longer"] = np.sign(len(x) - len(y)) * (not same)
            _compare_amounts(a.facts[u], b.facts[v], found)
            if not swaps[pair, SHARED_WORDS]:
                swaps[pair, OWN_WORDS] = _words_hash(xs, links[0], False, field)
                swaps[pair, OTHER_WORDS] = _words_hash(ys, links[1], False, field)
                swaps[pair, SHARED_WORDS] = _words_hash(xs, links[0], True, field)
