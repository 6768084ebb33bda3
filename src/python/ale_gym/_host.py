"""The child process in which Benchwright runs an adapter or a policy."""

from __future__ import annotations

import os
import queue
import re
import signal
import sys
import threading
from typing import Any, BinaryIO

from ._adapter_host import AdapterHost, GymnasiumHost
from ._frames import decode_frame, encode_frame, read_frames
from ._policy_host import PolicyHost
from ._user_code import explain, place_of

_HOSTS = {"adapter": AdapterHost, "gymnasium": GymnasiumHost, "policy": PolicyHost}
_DOING = {"load": "to load", "construct": "in its constructor"}


def _read_calls(source: BinaryIO, calls: queue.SimpleQueue[tuple[bytes, bytes]]) -> None:
    for frame in read_frames(source):
        calls.put(frame)
    # The parent has gone. End now, even in a call that hangs, with whatever the user's code started.
    if sys.platform != "win32" and os.getpgid(0) == os.getsid(0):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main(role: str) -> None:
    # The user's code, and C libraries below it, get an empty input, and print to standard error.
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: queue.SimpleQueue[tuple[bytes, bytes]] = queue.SimpleQueue()
    threading.Thread(target=_read_calls, args=(source, calls), daemon=True).start()
    host: Any = _HOSTS[role]()
    file = name = ""
    while True:
        call = decode_frame(*calls.get())
        method = re.sub("(?=[A-Z])", "_", call["method"]).lower()
        if method == "load":
            file, name = call["args"][:2]
        try:
            reply = encode_frame({"id": call["id"], "value": getattr(host, method)(*call["args"])})
        except BaseException as error:  # noqa: BLE001 (sys.exit in the user's code is a failure too)
            failed, place = f"{name} failed {_DOING.get(method, f'in {method}')}", place_of(error, file)
            # The error's own text may hold a hidden seed.
            public_cause = f"{failed}: {type(error).__name__}{place}"
            report = {"status": "error", "code": host.failure_code, "message": f"{failed}: {explain(error)}{place}."}
            reply = encode_frame({"id": call["id"], "error": {**report, "public_cause": public_cause}})
        replies.write(reply)
        replies.flush()
