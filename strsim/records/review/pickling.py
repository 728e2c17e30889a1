"""How the results of `dedupe` and `join` are pickled."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any


class Repeatable:
    """A pickle has the outputs and the inputs, but not the index and the scored pairs, which are many times larger.

    Only a report or a review needs those. The first one of an unpickled result compares the rows again.
    """

    _repeat: Callable[[], Any]  # gives the same result again, from inputs that are already read

    def __getstate__(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "_review"}
        return own | {name: partial(copy, own[name]()) for name in ("_dropped", "_mapping") if name in own}

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattr__(self, name: str) -> Any:
            if name != "_review":
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)
            return vars(self).setdefault(name, self._repeat()._review)
