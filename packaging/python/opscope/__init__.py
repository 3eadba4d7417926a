"""Shows MLIR in a notebook. The explorer is part of the cell's output, so it needs no server."""

import html
import os
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

__all__ = ["Explorer", "show"]

# The stages of a Triton kernel that are MLIR, in the order of its compiler.
_TRITON_STAGES = ("ttir", "ttgir")


@dataclass(frozen=True)
class Explorer:
    """What `show` returns. A notebook displays it, and `html` is a page that opens from disk."""

    html: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {self.height:d}px; border: 1px solid #8884"
        page = html.escape(self.html)
        return f'<iframe title="opscope" style="{style}" allow="clipboard-write; fullscreen" srcdoc="{page}"></iframe>'


def show(
    what: object, *, pipeline: str = "", source: str | os.PathLike[str] | None = None, height: int = 640
) -> Explorer:
    """Explores IR or a pass log. Make the call a cell's last expression, or pass its result to `display`.

    `what` is text, bytecode, a path, a JAX lowering, a compiled Triton kernel, or a module of MLIR's Python bindings.
    `pipeline` names passes to step through. The files under the folder `source` that locations name are shown beside
    the IR, and are saved with the notebook. `height` is in pixels.
    """
    flags = [f"--pass-pipeline={pipeline}"] if pipeline else []
    if source is not None:
        flags.append(f"--source={os.fspath(source)}")
    with tempfile.TemporaryDirectory() as scratch:
        path = _path_of(what, Path(scratch))
        done = subprocess.run([_command(), "html", *flags, "-o", "-", "--", path], capture_output=True, check=False)
    if done.returncode:
        raise ValueError(done.stderr.decode(errors="replace").strip())
    return Explorer(done.stdout.decode(), height)


def _path_of(what: object, scratch: Path) -> Path:
    # No IR is a single word, so a misspelt path is reported as a missing file.
    if isinstance(what, os.PathLike) or isinstance(what, str) and (len(what.split()) == 1 or os.path.exists(what)):
        return Path(what).expanduser()
    name, contents = _contents_of(what)
    path = scratch / name
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def _contents_of(what: object) -> tuple[str, str | bytes]:
    """Knows each library's objects by their methods, so that none has to be installed."""
    if isinstance(what, (str, bytes)):
        return "cell.mlir", what
    if hasattr(what, "compiler_ir") and hasattr(what, "as_text"):
        return "lowering.mlir", what.as_text(debug_info=True)
    if hasattr(what, "operation"):
        return "module.mlir", what.operation.get_asm(enable_debug_info=True)
    stages = getattr(what, "asm", None)
    if isinstance(stages, Mapping):
        names = [name for name in _TRITON_STAGES if name in stages]
        return "kernel.log", "".join(f"// -----// IR Dump After {name} //----- //\n{stages[name]}\n" for name in names)
    raise TypeError(
        f"cannot show an object of type {type(what).__name__}: pass IR, a path, `jax.jit(f).lower(...)`, "
        "or the kernel that a Triton launch or `triton.compile` returns"
    )


def _command() -> str:
    """pip puts it among this interpreter's scripts, which a notebook's kernel may not have on its PATH."""
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))]
    found = shutil.which("opscope", path=os.pathsep.join([*folders, *os.get_exec_path()]))
    if found is None:
        raise FileNotFoundError("the opscope command is missing; install the wheel again")
    return found
