"""A MkDocs hook that adds Python to the site, so that a reader can run the code in the page."""

import io
import logging
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files

from _literate import results

# These change together: the wheel must be built for this Pyodide's Python and platform.
PYODIDE, NUMPY = "314.0.8", "2.6.0"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"

CACHE = Path(__file__).parents[2] / ".cache" / f"pyodide-{PYODIDE}-numpy-{NUMPY}"
MODULES = ["pyodide.mjs", "pyodide.asm.mjs"]
FETCHED = ["pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]

log = logging.getLogger("mkdocs.book")


class Unavailable(Exception):
    """The runtime could not be downloaded."""


def on_files(files: Files, config: MkDocsConfig) -> None:
    try:
        if not CACHE.exists():
            download(CACHE)
    except Unavailable as reason:
        if os.environ.get("CI"):
            raise PluginError(f"The Run buttons are required in CI, but {reason}") from None
        log.info(f"Building without Run buttons: {reason}")
        return
    folder = f"python/{CACHE.name}/"  # named by version, so that no browser keeps a stale part
    for path in CACHE.iterdir():
        files.append(File.generated(config, folder + path.name, abs_src_path=str(path)))
    files.append(File.generated(config, "python/linreg.zip", content=(library := zip_library())))
    size = sum((CACHE / name).stat().st_size for name in [*FETCHED, "numpy.zip"]) + len(library)
    config.extra["python"] = {"folder": folder, "bytes": size}  # the theme passes these on


def download(target: Path) -> None:
    """Fill `target` with Pyodide and NumPy. It appears whole, or not at all."""
    npm = shutil.which("npm")
    if not npm:
        raise Unavailable("npm is not installed (it comes with Node.js)")
    target.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        work = Path(scratch)
        _call("npm", [npm, "pack", f"pyodide@{PYODIDE}"], work)
        wheel = [f"numpy=={NUMPY}", "--no-deps", "--only-binary=:all:"]
        wheel += [f"--python-version={PYTHON}", f"--platform={PLATFORM}"]
        _call("pip", [sys.executable, "-m", "pip", "download", *wheel], work)
        with tarfile.open(work / f"pyodide-{PYODIDE}.tgz") as archive:
            wanted = [archive.getmember(f"package/{name}") for name in MODULES + FETCHED]
            archive.extractall(work, wanted, filter="data")
        next(work.glob("numpy-*.whl")).rename(work / "package" / "numpy.zip")
        if not target.exists():  # another build may have been quicker
            (work / "package").rename(target)


def _call(name: str, command: list[str], folder: Path) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        errors = [line for line in result.stderr.splitlines() if "err" in line.lower()]
        raise Unavailable(f"{name} could not download the runtime. {' '.join(errors[:2])}")


def zip_library() -> bytes:
    """linreg as it stands, with its data, and the module that runs a reader's code."""
    package = results.library()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(Path(__file__).with_name("in_browser.py"), "in_browser.py")
        for path in sorted(package.rglob("*")):
            if "__pycache__" not in path.parts:
                archive.write(path, path.relative_to(package.parent))
    return buffer.getvalue()
