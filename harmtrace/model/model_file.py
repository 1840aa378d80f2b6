"""This module runs a user's model file, and runs it again once it or a module beside it is edited.

Each run is a separate package, to which the imports of modules beside the file are redirected. So `sys.path`
stays as it is, two folders may each have a `rules.py`, and an earlier model keeps its classes.
"""

import builtins
import importlib
import sys
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any, cast

_RUNS: dict[Path, list["_Execution"]] = {}
_RUNNING = RLock()  # as for an import, threads that ask for one file must get the same classes


def module_of(path: Path) -> ModuleType:
    """Gives the module that the file makes as it is now. Whatever the file raises is passed on."""
    with _RUNNING:
        runs = _RUNS.setdefault(path, [])
        if not (runs and (module := runs[-1].module) and runs[-1].is_current()):
            runs.append(run := _Execution(path, len(runs)))
            module = run.start()
        return module


class _Execution:
    """This is one run of a file. It is also the finder and the loader of the modules beside the file."""

    def __init__(self, path: Path, number: int) -> None:
        self._path, self._sources = path, dict[Path, bytes]()
        self._package = f"_model_{sha256(bytes(path)).hexdigest()[:16]}_{number}"
        self.module: ModuleType | None = None  # until it has run to its end

    def start(self) -> ModuleType:
        package = sys.modules[self._package] = ModuleType(self._package)
        package.__path__ = [str(self._path.parent)]
        sys.meta_path.insert(0, self)
        importlib.invalidate_caches()  # a module may have been written just now
        self.module = self._run_file(f"{self._package}.{self._path.stem.replace('.', '_')}")
        return self.module

    def is_current(self) -> bool:
        try:
            return all(file.read_bytes() == source for file, source in self._sources.copy().items())
        except OSError:
            return False

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self._package}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = cast(Any, self)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Leaves it to Python to create its usual module."""

    def exec_module(self, module: ModuleType) -> None:
        # Python's cached bytecode would miss an edit that is made within a second and keeps the file's size.
        file = Path(str(module.__file__))
        source = self._sources[file] = file.read_bytes()
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))

    def _run_file(self, name: str) -> ModuleType:
        spec = spec_from_file_location(name, self._path)
        assert spec
        # Reflection finds a class's names through its module, so the module must be registered.
        sys.modules[name] = module = module_from_spec(spec)
        self.exec_module(module)
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        if not level and self._is_beside(name.partition(".")[0]):
            globals, level = {"__package__": self._package}, 1
        return __import__(name, globals, locals, fromlist, level)

    def _is_beside(self, name: str) -> bool:
        """Tells whether an import means a module beside the file. The order of search is as for a script."""
        if name == "harmtrace" or not (spec := PathFinder.find_spec(name, [str(self._path.parent)])):
            return False
        return spec.has_location or not ((elsewhere := find_spec(name)) and elsewhere.origin)
