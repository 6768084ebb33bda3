"""Writes a wheel that also carries the built core, into the folder that its argument names. Run it in a checkout."""

from __future__ import annotations

import json
import re
import sys
import sysconfig
from pathlib import Path
from typing import Iterator

from offline_build import INFO, read_package, write_wheel

_CHECKOUT = Path(__file__).resolve().parent.parent.parent
_CORE = "ale_gym/_core"
# What Node never loads. Of ONNX Runtime's many builds, one is used, and the engine's threaded build is not.
_UNUSED = re.compile(
    r"\.(map|d\.[cm]?ts)$|/@mujoco/mujoco/mt/"
    r"|/onnxruntime-web/(lib/|dist/(?!ort\.wasm\.bundle\.min\.mjs|ort-wasm-simd-threaded\.(wasm|mjs)))"
)


def _core_files() -> Iterator[Path]:
    yield from (_CHECKOUT / name for name in ("package.json", "LICENSE", "NOTICE"))
    packages = json.loads((_CHECKOUT / "package-lock.json").read_text("utf-8"))["packages"]
    needed = [folder for folder, package in packages.items() if folder and not package.get("dev")]
    for folder in ("dist/node", "dist/studio", *needed):
        yield from (path for path in sorted((_CHECKOUT / folder).rglob("*")) if path.is_file())


def main(folder: str) -> None:
    if not (_CHECKOUT / "dist/node/cli.js").is_file():
        sys.exit("error: the core is not built. Run `npm run build:wheel`.")
    source = read_package("pyproject.toml", "offline_build.py")
    paths = {f"{_CORE}/{path.relative_to(_CHECKOUT).as_posix()}": path for path in _core_files()}
    contents = {
        **read_package(),
        **{name: path.read_bytes() for name, path in paths.items() if not _UNUSED.search(name)},
        # The core runs adapters and policies with the copy that lies beside it, in any interpreter.
        **{f"{_CORE}/src/python/{name}": data for name, data in source.items()},
        f"{INFO}/entry_points.txt": b"[console_scripts]\nbenchwright = ale_gym._command:main\n",
    }
    # The evaluator's database is native code, which npm has installed for this platform.
    print(Path(folder, write_wheel(folder, contents, re.sub(r"\W", "_", sysconfig.get_platform()))))


if __name__ == "__main__":
    main(sys.argv[1])
