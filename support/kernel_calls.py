"""Calls from one kernel to another.

Numba would optimise every callee, make machine code and a Python wrapper for it, and do it all again in each caller.
Here a callee is only translated. The kernel that Python calls is optimised once, with all its callees in it.
"""

import gc
from collections.abc import Callable, Sequence
from functools import cache
from inspect import signature
from typing import Any

from llvmlite.binding import Linkage
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

Callee = tuple[Callable[..., Any], bool]  # a Python function, and whether to inline it


def callable_type(declared: Callable[..., Any], choose: Callable[[Sequence[Any]], Callee]) -> Any:
    """The Numba type of a function with the arguments of `declared`, whose types `choose` the callee."""

    class Call(AbstractTemplate):
        key = declared

        def generic(self, args: Any, kws: Any) -> Any:
            kinds = tuple(map(_widened, signature(declared).bind(*args, **kws).args))
            return _translate(*choose(kinds), kinds).signature.replace(pysig=signature(declared))

    @lower_builtin(declared, types.VarArg(types.Any))
    def call(context: Any, builder: Any, called: Any, values: Any) -> Any:
        callee = _translate(*choose(called.args), called.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, callee.signature, values)

    return types.Function(Call)


def _widened(kind: Any) -> Any:
    """Or else each width of integer, and each literal, would have a translation of its own."""
    kind = types.unliteral(kind)
    return types.int64 if kind in types.signed_domain else kind


@cache
def _translate(function: Callable[..., Any], inline: bool, kinds: tuple[Any, ...]) -> Any:
    flags: Any = compiler.Flags()
    target: Any = cpu_target.target_context
    cpu_target.options.parse_as_flags(flags, {"nopython": True, "error_model": "numpy", "forceinline": inline})
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    library = _Translation(target.codegen(), function.__qualname__)
    return compiler.compile_extra(cpu_target.typing_context, target, function, kinds, None, flags, {}, library)


class _Translation(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class WholeCompiler(compiler.Compiler):
    """Compiles a kernel that Python calls."""

    def compile_extra(self, func: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        collecting = gc.isenabled()
        gc.disable()  # a tenth of the time would go on looking for garbage among the compiler's objects
        try:
            return super().compile_extra(func)
        finally:
            if collecting:
                gc.enable()


class _Whole(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # A private callee can be reshaped for its callers. The loader would offer it to others, under its old name.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr and not function.name.startswith("NRT_"):
                function.linkage = Linkage.internal
                function.name = f"private.{function.name}"
        # Each pass ends by dropping needless reference counts, which would hinder the second if there were no first.
        for options in ({"opt": 1, "loop_vectorize": False}, {}):
            passes, builder = self._codegen._module_pass_manager(**options)
            passes.run(self._final_module, builder)
