"""One offline HTML file: a template, its style and script, and the data that the script draws."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

from strsim.files.atomic import replacing
from strsim.files.sources import PathLike


def _asset(name: str) -> str:
    return files("strsim.reports").joinpath("assets", name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def write_page(kind: str, data: dict[str, Any], path: PathLike) -> None:
    """Users' text travels only as JSON, and the script sets it only as text. Nothing else may run or load."""
    style, script = _asset("common.css") + _asset(f"{kind}.css"), _asset("common.js") + _asset(f"{kind}.js")
    payload = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    page = Template(_asset("page.html")).substitute(
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; img-src data:",
        body=_asset(f"{kind}.html"),
        style=style,
        script=script,
        data=payload,
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
