"""A build backend that needs no other package, so that `pip install` works in a sandbox with no index."""

from __future__ import annotations

import base64
import hashlib
import io
import re
import tarfile
import zipfile
from pathlib import Path

_ROOT = Path(__file__).resolve().parent
# Python 3.8 has no TOML parser.
_TOML = (_ROOT / "pyproject.toml").read_text("utf-8")
_PROJECT = dict(re.findall(r'^([\w-]+) = "(.*)"$', _TOML, re.MULTILINE))
_EXTRAS = "".join(
    f'Provides-Extra: {extra}\nRequires-Dist: {requirement}; extra == "{extra}"\n'
    for extra, requirement in re.findall(r'(\w+) = \["(.*)"\]', _TOML.partition("optional-dependencies]")[2])
)
_STEM = f"ale_gym-{_PROJECT['version']}"
_METADATA = f"""Metadata-Version: 2.2
Name: {_PROJECT["name"]}
Version: {_PROJECT["version"]}
Summary: {_PROJECT["description"]}
License: {_PROJECT["license"]}
Requires-Python: {_PROJECT["requires-python"]}
{_EXTRAS}""".encode()
_PACKAGE = ("ale_gym/*.py", "ale_gym/*.txt", "ale_gym/py.typed")
INFO = f"{_STEM}.dist-info"


def read_package(*patterns: str) -> dict[str, bytes]:
    paths = sorted(path for pattern in (*_PACKAGE, *patterns) for path in _ROOT.glob(pattern))
    return {path.relative_to(_ROOT).as_posix(): path.read_bytes() for path in paths}


def write_wheel(folder: str, contents: dict[str, bytes], platform: str = "any") -> str:
    name, record = f"{_STEM}-py3-none-{platform}.whl", [f"{INFO}/RECORD,,\n"]
    is_pure = str(platform == "any").lower()
    about = f"Wheel-Version: 1.0\nGenerator: ale_gym\nRoot-Is-Purelib: {is_pure}\nTag: py3-none-{platform}\n".encode()
    with zipfile.ZipFile(Path(folder, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, data in {**contents, f"{INFO}/METADATA": _METADATA, f"{INFO}/WHEEL": about}.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            record.append(f'"{path}",sha256={digest},{len(data)}\n')
            wheel.writestr(path, data)
        wheel.writestr(f"{INFO}/RECORD", "".join(record))
    return name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return write_wheel(wheel_directory, read_package())


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return write_wheel(wheel_directory, {"ale_gym.pth": bytes(_ROOT)})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{_STEM}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path, data in {**read_package("pyproject.toml", "offline_build.py"), "PKG-INFO": _METADATA}.items():
            entry = tarfile.TarInfo(f"{_STEM}/{path}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return name
