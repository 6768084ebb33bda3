"""A policy server that speaks openpi's protocol. It prints its port, then one JSON line for each observation.

Its policy plays the number given as the first argument in chunks of five rows, as wide as the second argument.
"""

from __future__ import annotations

import asyncio
import json
import sys
import traceback
from typing import Any

import msgpack
import numpy as np
from websockets.asyncio.server import ServerConnection, serve


def to_wire(array: np.ndarray) -> dict[bytes, Any]:
    return {b"__ndarray__": True, b"data": array.tobytes(), b"dtype": array.dtype.str, b"shape": array.shape}


def from_wire(fields: dict[Any, Any]) -> Any:
    if b"__ndarray__" not in fields:
        return fields
    return np.frombuffer(fields[b"data"], fields[b"dtype"]).reshape(fields[b"shape"])


def infer(observation: dict[str, Any]) -> dict[str, Any]:
    state = observation["observation/state"]
    seen = {"state": state.tolist(), "dtype": state.dtype.str, "prompt": observation["prompt"]}
    print(json.dumps(seen), flush=True)
    return {"actions": np.full((5, int(sys.argv[2])), float(sys.argv[1]), np.float32)}


async def handle(socket: ServerConnection) -> None:
    await socket.send(msgpack.packb({}))
    async for frame in socket:
        try:
            reply = infer(msgpack.unpackb(frame, object_hook=from_wire))
        except KeyError:
            await socket.send(traceback.format_exc())
            await socket.close(1011)
            return
        await socket.send(msgpack.packb(reply, default=to_wire))


async def main() -> None:
    async with serve(handle, "127.0.0.1", 0, compression=None, max_size=None) as server:
        print(next(iter(server.sockets)).getsockname()[1], flush=True)
        await server.serve_forever()


asyncio.run(main())
