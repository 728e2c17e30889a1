"""Compiles and loads kernels sooner, through private parts of numba. docs/architecture.md has what each part saves."""

import gc
import hashlib
import pickle
from functools import cache
from typing import Any

from numba import njit
from numba.core import config, serialize, types
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic

from strsim.runtime import disk_cache, watching
from strsim.runtime.kernel_source import Source
from strsim.runtime.quick_builtins import REPLACEMENTS


@cache
def entry_point(kernel: Source) -> Any:
    """The kernel as Python calls it."""
    compiled = _dispatcher(kernel, _Whole, nogil=True)
    compiled._cache = _Cache(kernel)
    return compiled


@cache
def _step(kernel: Source) -> Any:
    """The kernel as another kernel calls it."""
    if kernel.is_instruction:
        return intrinsic(kernel.function)
    if kernel.inline == "source":
        return njit(inline="always")(kernel.function)
    step = _dispatcher(kernel, _Part, no_cpython_wrapper=True, forceinline=bool(kernel.inline))

    def add_overload(cres: Any) -> None:
        key = object()  # numba would know the step by its machine code
        step.overloads[tuple(cres.signature.args)] = cres._replace(entry_point=key)
        cres.target_context.insert_user_function(key, cres.fndesc, [cres.library])

    def get_call_template(arguments: Any, named: Any, own: Any = step.get_call_template) -> Any:
        return own(tuple(map(types.unliteral, arguments)), named)  # or each constant would get a form of its own

    step.add_overload, step.get_call_template = add_overload, get_call_template
    return step


def _dispatcher(kernel: Source, library: type[JITCodeLibrary], **options: Any) -> Any:
    class Pipeline(Compiler):
        def compile_extra(self, function: Any) -> Any:
            self.state.library = library(self.state.targetctx.codegen(), kernel.function.__name__)
            self.state.library.enable_object_caching()
            self.state.flags.no_compile = library is _Part
            was_collecting = gc.isenabled()
            gc.disable()  # compiling makes many objects and little garbage
            try:
                return super().compile_extra(function)  # type: ignore[no-untyped-call]
            finally:
                if was_collecting:
                    gc.enable()

    settings: Any = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": kernel.allocates}
    return njit(pipeline_class=Pipeline, **settings, **options)(kernel.calling(_step, REPLACEMENTS))


class _Whole(JITCodeLibrary):
    """Optimised once, when its steps are linked in. Numba would do so twice at every level of calls."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _Part(_Whole):
    """Only ever linked into its callers, so it needs no machine code of its own."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Cache(NullCache):
    def __init__(self, kernel: Source) -> None:
        self._kernel = kernel

    def _key(self, signature: Any, codegen: Any) -> tuple[str, str, str]:
        variant = [
            *map(_spelled, getattr(signature, "args", signature)),
            codegen.magic_tuple(),
            vars(config)["BOUNDSCHECK"],
        ]
        return self._kernel.name, self._kernel.fingerprint, hashlib.sha256(repr(variant).encode()).hexdigest()[:16]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own cache sets up the whole compiler first, which adds 0.3 s to every command."""
        rtsys.initialize(target_context)
        if data := disk_cache.load(*self._key(sig, target_context.codegen())):
            return CompileResult._rebuild(target_context, *pickle.loads(data))
        watching.compiling(None if disk_cache.writable_folder() else watching.NOT_SAVED)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not disk_cache.save(*self._key(sig, cres.codegen), serialize.dumps(cres._reduce())):
            watching.compiling(watching.NOT_SAVED)


def _spelled(kind: Any) -> str:
    """A type's own name leaves out the names in a named tuple."""
    return f"{kind}{getattr(kind, 'fields', '')}{[*map(_spelled, getattr(kind, 'types', ()))]}"
