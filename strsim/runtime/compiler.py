"""Compiles kernels with numba. It uses some of numba's private parts, which `tests/runtime/test_jit.py` checks."""

import gc
import hashlib
import pickle
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from numba import njit
from numba.core import config, serialize, types
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic

from strsim.runtime import disk_cache, threads
from strsim.runtime.jit import Instruction, Kernel, names_in
from strsim.runtime.quick_builtins import REPLACEMENTS

# These serve parts of Python that no kernel uses.
UNUSED_PASSES = """WithLifting InlineClosureLikes RewriteSemanticConstants RewriteDynamicRaises
    MakeFunctionToJitFunction
    FindLiterallyCalls LiteralUnroll LiteralPropagationSubPipelinePass InlineOverloads NopythonRewrites""".split()

unsaved: list[str] = []  # kernels that this process compiled and could not cache


@cache
def entry_point(kernel: Kernel) -> Callable[..., Any]:
    """The kernel as Python calls it."""
    compiled = _dispatcher(kernel, _Whole, nogil=True)
    compiled._cache = _Cache(kernel)
    return compiled


@cache
def _step(kernel: Kernel) -> Any:
    """The kernel as another kernel calls it."""
    if isinstance(kernel, Instruction):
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


def _dispatcher(kernel: Kernel, library: type[JITCodeLibrary], **options: Any) -> Any:
    own = kernel.function
    used = {name: own.__globals__.get(name) for name in names_in(own.__code__)}
    steps = {name: _step(value) for name, value in used.items() if isinstance(value, Kernel)}
    function = FunctionType(own.__code__, own.__globals__ | REPLACEMENTS | steps)

    class Pipeline(Compiler):
        def compile_extra(self, function: Any) -> Any:
            self.state.library = library(self.state.targetctx.codegen(), own.__name__)
            self.state.library.enable_object_caching()
            self.state.flags.no_compile = library is _Part
            was_collecting = gc.isenabled()
            gc.disable()  # compiling makes many objects and little garbage
            try:
                return super().compile_extra(function)  # type: ignore[no-untyped-call]
            finally:
                if was_collecting:
                    gc.enable()

        def define_pipelines(self) -> Any:
            (passes,) = super().define_pipelines()  # type: ignore[no-untyped-call]
            passes.passes = [step for step in passes.passes if step[0].__name__ not in UNUSED_PASSES]
            passes.finalize()
            return [passes]

    settings: Any = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": kernel.allocates}
    return njit(pipeline_class=Pipeline, **settings, **options)(function)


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
    def __init__(self, kernel: Kernel) -> None:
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
        for watcher in threads.compile_watchers:
            watcher()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not disk_cache.save(*self._key(sig, cres.codegen), serialize.dumps(cres._reduce())):
            unsaved.append(self._kernel.name)


def _spelled(kind: Any) -> str:
    """A type's own name leaves out the names in a named tuple."""
    return f"{kind}{getattr(kind, 'fields', '')}{[*map(_spelled, getattr(kind, 'types', ()))]}"
