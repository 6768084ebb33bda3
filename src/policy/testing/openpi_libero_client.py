"""Asks a policy server once, through openpi's own client, in the way that openpi's LIBERO example does.

Its arguments are the server's port and the task's sentence. Standard input has one of LIBERO's observations as JSON,
with each image as the base64 of its bytes.
"""

from __future__ import annotations

import base64
import json
import math
import sys

import numpy as np
from openpi_client import image_tools, websocket_client_policy

observation = json.load(sys.stdin)


def prepare(key: str) -> np.ndarray:
    raw = np.frombuffer(base64.b64decode(observation[key]), np.uint8)
    side = math.isqrt(raw.size // 3)
    turned = np.rot90(raw.reshape(side, side, 3), 2).copy()
    return np.asarray(image_tools.convert_to_uint8(image_tools.resize_with_pad(turned, 224, 224)))


*axis, cosine = observation["robot0_eef_quat"]
turn = np.array(axis) / np.linalg.norm(axis) * 2 * math.acos(cosine)
websocket_client_policy.WebsocketClientPolicy("127.0.0.1", int(sys.argv[1])).infer(
    {
        "observation/image": prepare("agentview_image"),
        "observation/wrist_image": prepare("robot0_eye_in_hand_image"),
        "observation/state": np.r_[observation["robot0_eef_pos"], turn, observation["robot0_gripper_qpos"]],
        "prompt": sys.argv[2],
    }
)
