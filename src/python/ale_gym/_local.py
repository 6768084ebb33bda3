"""An evaluator of one's own, for an adapter or a score that is asked for without an address."""

from __future__ import annotations

import json
import os
import re
import secrets
import shutil
import subprocess
import tempfile
import weakref
from typing import Union

from ._command import child_environment, find_command
from ._connection import Connection, EvaluatorError

Source = Union[str, "os.PathLike[str]"]

_ADDRESS = re.compile(r".*://.*|[\w.\-\[\]:]+:\d+/?")
_ADAPTER = re.compile(r"gymnasium:.+|.+\.(py|m?[jt]s):\w+")
# It has one user, who may leave a notebook for days or train on thousands of envs.
_LIMITS = ("idle_seconds=2000000", "envs=10000", "envs_per_token=10000")


def is_adapter(benchmark: str) -> bool:
    return bool(_ADAPTER.fullmatch(benchmark))


def _stop(process: subprocess.Popen[bytes], folder: str, owner: int) -> None:
    # A forked worker inherits the finalizer, but the evaluator is its parent's.
    if os.getpid() != owner:
        return
    process.terminate()
    try:
        process.communicate(timeout=30)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    shutil.rmtree(folder, ignore_errors=True)


class LocalConnection(Connection):
    """Starts `benchwright serve` on loopback, and stops it when closed, collected or left behind."""

    def __init__(self, benchmark: str) -> None:
        served = ["--adapter", benchmark] if is_adapter(benchmark) else ["--", benchmark]
        command = [*find_command(), "serve", "--port", "0", "--json", "--log-level", "error", "--until-stdin-closes"]
        token, folder = secrets.token_hex(32), tempfile.mkdtemp(prefix="ale-gym-")
        try:
            process = subprocess.Popen(
                [*command, "--data", folder, *(f"--limit={limit}" for limit in _LIMITS), *served],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=child_environment(BENCHWRIGHT_HARNESS_TOKEN=token),
                # Ctrl-C in a notebook or a prompt is not meant for it.
                start_new_session=True,
            )
        except OSError as error:
            os.rmdir(folder)
            raise EvaluatorError("missing-benchwright", f"Cannot start {command[0]}: {error}.") from None
        self._stop = weakref.finalize(self, _stop, process, folder, os.getpid())
        lines = []
        for line in process.stdout or ():
            lines.append(line)
            if line.startswith(b"}"):
                break
        printed = json.loads(b"".join(lines) or "{}")
        if "url" not in printed:
            self._stop()
            message = printed.get("message", f"{' '.join(command[:3])} ended with status {process.returncode}.")
            raise EvaluatorError(printed.get("code", "evaluator-unreachable"), message)
        super().__init__(printed["url"], token)

    def close(self) -> None:
        super().close()
        self._stop()


def split_address(url: Source | None, benchmark: Source) -> tuple[str, str]:
    """The address, if there is one, and the benchmark, which may stand in the address's place."""
    if not isinstance(benchmark, (str, os.PathLike)):
        advice = "Without an address, give the other arguments by keyword, as in env_config={...}."
        raise TypeError(f"The argument after an address is a benchmark, not {benchmark!r}. {advice}")
    address, name = os.fspath(url or ""), os.fspath(benchmark)
    if not (address or name):
        raise ValueError("Give an evaluator's address, a benchmark, or both.")
    return (address, name) if name or _ADDRESS.fullmatch(address) else ("", address)


def connect(url: Source | None, benchmark: Source, token: str | None) -> tuple[Connection, str]:
    """The connection, and the name to ask it for."""
    address, name = split_address(url, benchmark)
    return (Connection(address, token), name) if address else (LocalConnection(name), "")
