"""All that leans on Numba's private names, so that a new Numba can break only this file.

Numba would optimise every callee, make machine code and a Python wrapper for it, and do it all again in each caller.
Here a callee is only translated. The kernel that Python calls is optimised once, with all its callees in it, and kept
in a disk cache. An entry that is stale, damaged or can't be written only costs a compilation.
"""

import gc
import hashlib
import pickle
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from inspect import signature
from typing import Any, cast

from llvmlite.binding import Linkage
from numba.core import compiler, config, types
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.serialize import dumps
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

from .source_digest import source_digest

Callee = tuple[Callable[..., Any], bool]  # a Python function, and whether to inline it

_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

COMPILING = threading.Event()  # set while a kernel is compiled, or loaded from the cache
_modules_by_record: dict[Any, set[str]] = {}


class Kernel(CPUDispatcher):
    _numba_type_: Any = None  # what other kernels call in its place

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        super().__init__(function, targetoptions=dict(_OPTIONS), pipeline_class=_WholeCompiler)
        self._cache = _cache_for(function)
        self.callee = (function, inline)
        self._numba_type_ = _callable_type(function, lambda _: self.callee)

    def _compile_for_args(self, *values: Any) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Compile on another thread, since LLVM would keep this one from hearing Ctrl-C for seconds."""
        COMPILING.set()
        compiler = ThreadPoolExecutor(1)
        work = compiler.submit(cast(Any, super())._compile_for_args, *values)
        work.add_done_callback(lambda _: COMPILING.clear())
        compiler.shutdown()
        return work.result()


def callable_from_kernels(call: Any, declared: Callable[..., Any], choose: Callable[[Sequence[Any]], Callee]) -> None:
    """Let kernels use the Python function `call`, by compiling the callee that `choose` gives in its place."""
    call._numba_type_ = _callable_type(declared, choose)


def _callable_type(declared: Callable[..., Any], choose: Callable[[Sequence[Any]], Callee]) -> Any:
    """Return the Numba type of a function with the arguments of `declared`, whose types `choose` the callee."""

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
    """Widen an argument's type, so that each width of integer and each literal needs no translation of its own."""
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


class _WholeCompiler(compiler.Compiler):
    """The compiler of a kernel that Python calls, which optimises it together with all its callees."""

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


def depend_on(record_type: Any, module: str) -> None:
    """Note that any kernel which takes this type of record may have that module's code compiled into it.

    A plug-in's code gets into wakka's kernels this way, though none of them imports it.
    """
    _modules_by_record.setdefault(record_type, set()).add(module)


def _cache_for(function: Callable[..., Any]) -> Any:
    try:
        found: Any = FunctionCache(function)
    except RuntimeError:  # there is no folder to write in
        return NullCache()
    # Numba watches only the kernel's own file, though callees and constants from others are compiled in.
    stamp = source_digest(function.__module__, with_wakka=True), config.BOUNDSCHECK  # pyright: ignore[reportAttributeAccessIssue]
    found._cache_file = _SealedFiles(found.cache_path, found._impl.filename_base, stamp)
    return found


class _SealedFiles(IndexDataCacheFile):
    """Cache files with a seal that ties each entry's code to its key.

    Numba writes an index and then the code, so a full disk or a rival process can leave the index naming other code.
    """

    def save(self, key: Any, data: Any) -> None:
        code = dumps(data)
        with suppress(OSError):
            super().save(key, (self._seal(key, code), code))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # unpickling a damaged file can raise anything
            seal, code = super().load(key) or (None, b"")
            return pickle.loads(code) if seal == self._seal(key, code) else None

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}

    def _seal(self, key: Any, code: bytes) -> bytes:
        records = [getattr(argument, "dtype", argument) for argument in key[0]]
        modules = sorted(module for record in records for module in _modules_by_record.get(record, ()))
        digests = [source_digest(module, with_wakka=True) for module in modules]
        return hashlib.sha256(f"{self._source_stamp}{key}{digests}".encode() + code).digest()
