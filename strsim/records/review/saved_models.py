"""What the automatic mode chose, as JSON that people can read and edit."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from strsim.errors import InputError, OptionError, likely_fix
from strsim.files.atomic import replacing
from strsim.files.sources import PathLike, naming, read_text
from strsim.matcher.prepare.fields import Cleaning, Field
from strsim.records.inputs.columns import ColumnPair
from strsim.records.inputs.spec import MatchSpec
from strsim.text.kinds import KINDS
from strsim.text.lexicon import own_forms
from strsim.text.normalizing import MODES

FORMAT, VERSION = "strsim-model", 2


@dataclass(frozen=True)
class SavedModel:
    """The columns and settings of one run. The networks' weights ship with the package, and are not part of it."""

    job: str
    fields: Sequence[Field]
    threshold: float
    columns: Sequence[ColumnPair]  # for `dedupe`, both sides are the field's own name
    cleaning: Cleaning
    exact: Sequence[str]

    def as_json(self) -> dict[str, Any]:
        cleaning = self.cleaning
        columns = [
            {"name": field.name, "kind": field.kind}
            | ({"left": list(pair.left), "right": list(pair.right)} if self.job == "join" else {})
            for field, pair in zip(self.fields, self.columns, strict=True)
        ]
        return {
            "format": FORMAT,
            "version": VERSION,
            "job": self.job,
            "threshold": self.threshold,
            "columns": columns,
            "exact": list(self.exact),
            "normalize": cleaning.normalize,
            "missing": None if cleaning.missing is None else list(cleaning.missing),
            "synonyms": dict(cleaning.forms),
        }


def save_model(model: Mapping[str, Any] | None, path: PathLike) -> None:
    """Write a result's `model`."""
    if model is None:
        raise OptionError("only the automatic mode has a model; leave out the measure")
    with replacing(path) as file:
        file.write((json.dumps(model, indent=2, ensure_ascii=False) + "\n").encode())


def with_saved_model(
    spec: MatchSpec, source: PathLike | Mapping[str, Any] | None, job: str, names_columns: bool = False
) -> MatchSpec:
    """Fill the spec from a model, if one is given. The threshold and the words given now take precedence."""
    if source is None:
        return spec
    if spec.criterion or spec.columns or names_columns:
        raise OptionError("a model says what is compared, and how; leave out the columns and the measure")
    model, now = _loaded(source, job), spec.cleaning
    missing = model.cleaning.missing if now.missing is None else now.missing
    return replace(
        spec,
        threshold=model.threshold if spec.threshold is None else spec.threshold,
        cleaning=replace(model.cleaning, missing=missing, forms={**model.cleaning.forms, **now.forms}),
        exact=[*model.exact, *spec.exact],
        fields=model.fields,
        column_pairs=model.columns,
    )


def _loaded(source: PathLike | Mapping[str, Any], job: str) -> SavedModel:
    if not isinstance(source, str | os.PathLike):
        return _parsed(source, job)
    text = read_text(source).text
    with naming(source):
        try:
            stored = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not valid JSON ({error})") from None
        return _parsed(stored, job)


def _parsed(stored: Any, job: str) -> SavedModel:
    if not isinstance(stored, Mapping) or stored.get("format") != FORMAT:
        raise InputError("it is not a strsim model; make one with --save-model")
    if stored.get("version") == 1:
        stored = _from_version_1(stored)
    if stored.get("version") != VERSION:
        raise InputError(
            f"the model has format version {stored.get('version')}, and this strsim reads up to {VERSION}; upgrade"
        )
    if stored.get("job") != job:
        raise InputError(f"the model is for {stored.get('job')}, not {job}")
    entries = _typed(stored, "columns", list)
    if not entries or not all(isinstance(entry, Mapping) for entry in entries):
        raise InputError('the model needs at least one entry under "columns", each with a name and a kind')
    fields = tuple(map(_field, entries))
    if job == "join":
        columns = tuple(ColumnPair(_words(entry, "left", 1), _words(entry, "right", 1)) for entry in entries)
    else:
        columns = tuple(ColumnPair((field.name,), (field.name,)) for field in fields)
    mode, synonyms = _choice(stored, "normalize", MODES), _typed(stored, "synonyms", Mapping)
    if not all(isinstance(word, str) for word in synonyms.values()):
        raise InputError('in the model, "synonyms" must map words to words')
    missing = None if stored.get("missing") is None else _words(stored, "missing")
    threshold = _number(stored, "threshold", 0, 1)
    return SavedModel(
        job, fields, threshold, columns, Cleaning(mode, missing, own_forms(synonyms, (), mode)), _words(stored, "exact")
    )


def _from_version_1(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Drops two keys that are no longer used. The threshold was a chance already, so it carries over."""
    return {key: value for key, value in stored.items() if key not in ("cut", "containment")} | {"version": 2}


def _field(entry: Mapping[str, Any]) -> Field:
    return Field(_typed(entry, "name", str), _choice(entry, "kind", KINDS))


def _typed(stored: Mapping[str, Any], key: str, kind: Any) -> Any:
    if not isinstance(stored.get(key), kind):
        raise InputError(f'in the model, "{key}" is missing or of the wrong type')
    return stored[key]


def _number(stored: Mapping[str, Any], key: str, low: float, high: float = math.inf) -> float:
    if not low <= (number := _typed(stored, key, int | float)) <= high:
        raise InputError(f'in the model, "{key}" runs from {low:g} to {high:g}, not {number}')
    return float(number)


def _choice(stored: Mapping[str, Any], key: str, choices: tuple[str, ...]) -> str:
    if (word := _typed(stored, key, str)) not in choices:
        raise InputError(f'in the model, "{key}" cannot be "{word}"; {likely_fix(word, choices)}')
    return word


def _words(stored: Mapping[str, Any], key: str, fewest: int = 0) -> tuple[str, ...]:
    if len(words := _typed(stored, key, list)) < fewest or not all(isinstance(word, str) for word in words):
        raise InputError(f'in the model, "{key}" must be a list of names')
    return tuple(words)
