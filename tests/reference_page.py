"""Makes docs/reference.md from the docstrings of the public names."""

import inspect

import strsim
from strsim.declaring import declared
from strsim.records.inputs.options import Columns, DedupeOptions, JoinOptions

HEAD = "# Reference\n\nEvery public name, from its docstring. `python -m tests.test_docs` writes this page.\n"


def call(name, function):
    own = inspect.signature(function)
    plain = [one.replace(annotation=one.empty) for one in own.parameters.values() if one.name not in ("self", "cls")]
    return f"{name}{inspect.Signature(plain)}"


def prose(value):
    """The docstring, with its examples set as code."""
    text, _, examples = inspect.cleandoc(value.__doc__ or "").partition(">>> ")
    return f"{text.strip()}\n" + f"\n```pycon\n>>> {examples}\n```\n" * bool(examples)


def keywords(function):
    """A table of the declared options that the function takes."""
    options, parameters = declared(Columns, DedupeOptions, JoinOptions), inspect.signature(function).parameters
    meanings = {
        name: " ".join(filter(None, [own.help, ", ".join(f"`{word}`" for word in own.choices), own.in_python]))
        for name, own in options.items()
    }
    rows = [
        f"| `{name}` | `{own.default!r}` | {meanings[name]} |\n" for name, own in parameters.items() if name in options
    ]
    return "| Option | Default | Meaning |\n| --- | --- | --- |\n" + "".join(rows)


def entry(name):
    value = getattr(strsim, name)
    assert not prose(value).startswith(("\n", f"{name}(")), f"{name} needs a docstring"
    is_called = inspect.isfunction(value) or name in ("Lookup", "WordList")
    parts = [f"## {name}\n", *([f"`{call(name, value)}`\n"] if is_called else []), prose(value)]
    if name in ("dedupe", "join", "pairs", "Lookup"):
        parts.append(keywords(value))
    if fields := [
        f"`{field}`" for field in inspect.get_annotations(value) if inspect.isclass(value) and field[0] != "_"
    ]:
        parts.append(f"Fields: {', '.join(fields)}.\n")
    for member, own in vars(value).items() if inspect.isclass(value) else ():
        if member[0] != "_" and isinstance(own, property):
            parts.append(f"`.{member}`: {prose(own)}")
        elif member[0] != "_" and inspect.isroutine(method := getattr(value, member)):
            parts.append(f"`.{call(member, method)}`: {prose(method)}")
    return "\n".join(parts)


def reference_page():
    return "\n".join([HEAD, *map(entry, sorted(strsim.__all__, key=str.lower))])
