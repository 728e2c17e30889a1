"""Where Export writes. It never loses a file that it did not write itself."""

import os
import shutil
from collections.abc import Callable
from typing import Any

from strsim.files.addresses import engine_for
from strsim.reports.live.file_names import digest, free_path, with_tag


class Export:
    """One file. `write` saves a result at a path, and returns a few words on what the file holds."""

    def __init__(self, path: str, is_named: bool, write: Callable[[Any, str], str]) -> None:
        """Make this before reading any input, so that a later change to the file is seen."""
        self.path, self._first_choice, self._write = path, path, write
        self._given = (
            digest(path) if is_named and not engine_for(path) else None
        )  # what the user asked to have replaced
        self._written: bytes | None = None

    def save(self, result: Any) -> dict[str, str]:
        if engine_for(self.path):  # a database gets a new table, and nothing else in it changes
            return {"holds": self._write(result, self.path), "path": self.path, "note": ""}
        there, note = digest(self.path), ""
        if there in (None, self._written):
            holds = self._write(result, self.path)
        elif there == self._given:
            backup = shutil.copy2(self.path, free_path(with_tag(self.path, "backup")))
            try:
                holds = self._write(result, self.path)
            finally:
                if digest(self.path) == there:
                    os.unlink(backup)
                else:
                    note = f"The file that was there is kept as {backup}."
        else:
            path = free_path(self._first_choice)
            holds, note = self._write(result, path), f"{self.path} was left alone, since something else wrote it."
            self.path = path
        self._written = digest(self.path)
        return {"holds": holds, "path": os.path.abspath(self.path), "note": note}
