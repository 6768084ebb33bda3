"""The child process in which Benchwright runs an adapter or a policy. Calls and replies are lines of JSON."""

from __future__ import annotations

import json
import math
import numbers
import os
import queue
import re
import signal
import sys
import threading
from typing import Any, BinaryIO, Mapping

from ._adapter_host import AdapterHost, GymnasiumHost
from ._arrays import unpack
from ._policy_host import PolicyHost
from ._user_code import explain, place_of

_HOSTS = {"adapter": AdapterHost, "gymnasium": GymnasiumHost, "policy": PolicyHost}
_DOING = {"load": "to load", "construct": "in its constructor"}


def _plain(value: Any) -> Any:
    """Whatever an `info` holds, as JSON. What JavaScript's numbers cannot carry is tagged."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 2**53 else {"__int__": str(value)}
    if isinstance(value, numbers.Real):
        return float(value) if math.isfinite(value) else {"__float__": json.dumps(float(value))}
    if isinstance(value, Mapping):
        return {str(key): _plain(part) for key, part in value.items()}
    if isinstance(value, (list, tuple, range, set, frozenset)):
        return [_plain(part) for part in value]
    return _plain(value.tolist()) if hasattr(value, "tolist") else repr(value)


def _revive(value: dict[str, Any]) -> Any:
    if "__doubles__" in value:
        return unpack(value["__doubles__"], "float64")
    if "__int__" in value:
        return int(value["__int__"])
    return float(value["__float__"]) if "__float__" in value else value


def _read_calls(source: BinaryIO, calls: queue.SimpleQueue[bytes]) -> None:
    for line in source:
        calls.put(line)
    # The parent has gone. End now, even in a call that hangs, with whatever the user's code started.
    if sys.platform != "win32" and os.getpgid(0) == os.getsid(0):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main(role: str) -> None:
    # The user's code, and C libraries below it, get an empty input, and print to standard error.
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_calls, args=(source, calls), daemon=True).start()
    host: Any = _HOSTS[role]()
    file = name = ""
    while True:
        call = json.loads(calls.get(), object_hook=_revive)
        method = re.sub("(?=[A-Z])", "_", call["method"]).lower()
        if method == "load":
            file, name = call["args"][:2]
        try:
            reply = {"value": _plain(getattr(host, method)(*call["args"]))}
        except BaseException as error:  # noqa: BLE001 (sys.exit in the user's code is a failure too)
            failed, place = f"{name} failed {_DOING.get(method, f'in {method}')}", place_of(error, file)
            # The error's own text may hold a hidden seed.
            public_cause = f"{failed}: {type(error).__name__}{place}"
            report = {"code": host.failure_code, "message": f"{failed}: {explain(error)}{place}."}
            reply = {"error": {"status": "error", **report, "public_cause": public_cause}}
        replies.write(b"\n" + json.dumps({"id": call["id"], **reply}).encode() + b"\n")
        replies.flush()
