"""How an option is declared. A job's options are a TypedDict whose entries are `Annotated[type, Option(...)]`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, wraps
from typing import Any, TypeVar, cast, get_args, get_type_hints

from strsim.errors import check_choice

Job = TypeVar("Job", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    section: str  # of `--help`
    help: str
    metavar: str | None = None  # shells complete a FILE as a path
    default: Any = None
    choices: tuple[str, ...] = ()
    short: str | None = None  # such as "-t"
    flag: str | None = ""  # if it is not the keyword with - for _. None for an option that only Python has
    repeats: bool = False  # the flag can be given many times
    splits: bool = False  # and each of its values is split at commas
    in_python: str = ""  # what else the keyword takes, for the reference
    saved_as: str | None = None  # its key in a saved model
    saved_since: int = 1  # the first version of the model's format that has that key
    type: Any = None  # filled in from the annotation


@cache
def declared(*groups: Any) -> dict[str, Option]:
    hints = {name: hint for group in groups for name, hint in get_type_hints(group, include_extras=True).items()}
    return {name: replace(get_args(hint)[1], type=get_args(hint)[0]) for name, hint in hints.items()}


def defaults(group: Any) -> dict[str, Any]:
    return {name: option.default for name, option in declared(group).items()}


def takes(group: Any, own_defaults: Mapping[str, Any] = {}) -> Callable[[Job], Job]:
    """For a function with `**options: Unpack[group]`: fill in defaults, check choices, and spell out its signature."""
    options, filled = declared(group), defaults(group) | dict(own_defaults)

    def decorate(job: Job) -> Job:
        signature = inspect.signature(job)

        @wraps(job)
        def checked(*arguments: Any, **given: Any) -> Any:
            for name, value in given.items():
                if name not in parameters:
                    raise TypeError(f"{job.__qualname__}() got an unexpected keyword argument {name!r}")
                if name in options and options[name].choices and value is not options[name].default:
                    check_choice(name.rstrip("_"), value, options[name].choices)
            return job(*arguments, **filled | given)

        parameters = {name: own for name, own in signature.parameters.items() if own.kind is not own.VAR_KEYWORD} | {
            name: inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=filled[name], annotation=option.type)
            for name, option in options.items()
        }
        checked.__signature__ = signature.replace(parameters=list(parameters.values()))  # type: ignore[attr-defined]
        return cast(Job, checked)

    return decorate
