"""One simulation process. The other end is src/cli/gym/answer-python.ts."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import weakref
from io import BufferedReader, BufferedWriter
from typing import Any, Iterable, Sequence, cast

from ._command import child_environment
from ._connection import EvaluatorError
from ._frames import join_frame, read_head

_PIPE_BYTES = 1 << 16


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    # A forked worker inherits the finalizer, but the process is its parent's.
    if os.getpid() != owner:
        return
    process.kill()
    process.wait()
    # Behind a wrapper script, it is the end of its input that ends it.
    for pipe in (process.stdin, process.stdout):
        with contextlib.suppress(OSError):
            cast(BufferedWriter, pipe).close()


class Process:
    """Ends when it is stopped, collected or left behind. Each `send` must be followed by a `receive`."""

    def __init__(self, command: Sequence[str], folder: str) -> None:
        try:
            self._process = subprocess.Popen(
                [*command, "gym"],
                bufsize=_PIPE_BYTES,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=folder,
                env=child_environment(),
                # Ctrl-C in a notebook or a prompt is not meant for it.
                start_new_session=True,
            )
        except OSError as error:
            raise EvaluatorError("missing-benchwright", f"Cannot start {command[0]}: {error}.") from None
        self.pid = self._process.pid
        self.stop = weakref.finalize(self, _stop, self._process, os.getpid())
        self._calls = cast(BufferedWriter, self._process.stdin)
        self._answers = cast(BufferedReader, self._process.stdout)

    def hold_to(self, core: int) -> None:
        """Or Linux now and then wakes two processes on one core, and the step waits for both in turn."""
        if sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.sched_setaffinity(self.pid, {core})

    def send(self, text: bytes, data: bytes = b"") -> None:
        try:
            self._calls.write(join_frame(text, data))
            self._calls.flush()
        except OSError:
            raise self._ending() from None

    def receive(self, places: Iterable[memoryview] = ()) -> dict[str, Any]:
        """Gives the answer's text. Its data, which a failure has none of, is read straight into `places`."""
        text_size, data_size = read_head(self._answers) or (-1, 0)
        if text_size < 0 or len(text := self._answers.read(text_size)) < text_size:
            raise self._ending()
        if data_size and sum(map(self._answers.readinto, places)) != data_size:
            raise self._ending()
        return json.loads(text) if text else {}

    def _ending(self) -> EvaluatorError:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.stop()
        status = self._process.returncode
        cause = {-number: number.name for number in signal.Signals}.get(status, f"status {status}")
        hint = " The system does that when memory runs out." if cause == "SIGKILL" else ""
        return EvaluatorError("simulator-stopped", f"The simulation process {self.pid} ended with {cause}.{hint}")
