"""Plays an official session with stock grpcio and stubs that protoc generated. Prints the harness's result."""

import json
import struct
import sys

import grpc
from ale.v1 import ale_env_pb2 as messages
from ale.v1 import ale_env_pb2_grpc as stubs


def bearer(token: str) -> "list[tuple[str, str]]":
    return [("authorization", f"Bearer {token}")]


def main(address: str, harness_token: str) -> None:
    env = stubs.AleEnvStub(grpc.insecure_channel(address))
    harness = bearer(harness_token)
    created = env.CreateEnv(
        messages.CreateEnvRequest(official=True, n_episodes=4, target=1),
        metadata=harness,
    )
    agent = bearer(created.agent_token)
    session = env.StartEvalSession(
        messages.StartEvalSessionRequest(env_id=created.env_id), metadata=agent
    )

    starts = []
    for episode in range(session.n_episodes):
        reply = env.Reset(
            messages.ResetRequest(env_id=created.env_id, seed=1), metadata=agent
        )
        starts.append(struct.unpack("<d", reply.observation["qpos"].data)[0])
        request = messages.StepRequest(
            env_id=created.env_id, action=messages.Tensor(values=[10 if episode else 0])
        )
        reply = env.Step(request, metadata=agent)
        while not (reply.terminated or reply.truncated):
            reply = env.Step(request, metadata=agent)

    asked = messages.GetEvalResultRequest(session_id=session.session_id)
    try:
        env.GetEvalResult(asked)
        stranger = "OK"
    except grpc.RpcError as error:
        stranger = error.code().name
    score = env.GetEvalResult(asked, metadata=harness).result.score
    print(
        json.dumps({"starts": len(set(starts)), "score": score, "stranger": stranger})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
