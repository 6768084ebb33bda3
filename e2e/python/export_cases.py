"""Policies of each kind that `export_onnx` takes, and some that it must refuse. Prints what came of each."""

import json
import pathlib

import gymnasium
import torch
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

import ale_gym

torch.set_num_threads(1)
torch.manual_seed(0)
outcomes = {}


def export(name, policy, benchmark="slider.yaml", **options):
    try:
        outcomes[name] = ale_gym.export_onnx(policy, f"{name}.onnx", benchmark, **options)
    except (ValueError, TypeError, ale_gym.EvaluatorError) as error:
        outcomes[name] = str(error)


class Chunks(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(torch.nn.Linear(1, 8), torch.nn.Dropout(), torch.nn.Linear(8, 3))

    def forward(self, seen):
        return 10 * self.layers(seen["qpos"] - 2 * seen["qvel"]).reshape(1, 3, 1)


class Counting(torch.nn.Module):
    calls = 0

    def forward(self, seen):
        Counting.calls += 1
        return seen[:, :1] + Counting.calls


envs = VecNormalize(ale_gym.make_sb3("slider.yaml", num_envs=2), clip_obs=0.7, norm_obs_keys=["qvel"])
ppo = PPO("MultiInputPolicy", envs, n_steps=32, n_epochs=1, seed=0).learn(64)
with torch.no_grad():
    ppo.policy.action_net.weight *= 10_000
export("ppo", ppo)
ppo.learn(64).save("ppo")
export("loaded", PPO.load("ppo"))
export("elsewhere", ppo, "gymnasium:CartPole-v1")
export("stacked", PPO("MultiInputPolicy", VecFrameStack(envs, 2)))

turned = ale_gym.make("slider.yaml")
turned.observation_space = gymnasium.spaces.Dict(list(reversed(turned.observation_space.spaces.items())))
flat = gymnasium.wrappers.FlattenObservation(turned)
sac = SAC("MlpPolicy", VecNormalize(DummyVecEnv([lambda: flat])), buffer_size=50, seed=0).learn(20)
export("sac", sac)
sac.save("sac")
export("loaded sac", SAC.load("sac"))
export("on a plain env", SAC.load("sac", flat, force_reset=False))
export("on a new VecNormalize", SAC.load("sac", VecNormalize(DummyVecEnv([lambda: flat]))))
export("bare", sac.policy)
export("denied", sac, normalize=False)
export("dqn", DQN("MlpPolicy", "CartPole-v1", buffer_size=50, seed=0).learn(20), "gymnasium:CartPole-v1")
DQN("MlpPolicy", VecNormalize(make_vec_env("CartPole-v1")), buffer_size=50, seed=0).learn(20).save("dqn")
export("loaded dqn", DQN.load("dqn"), "gymnasium:CartPole-v1")
untrained = SAC("MultiInputPolicy", ale_gym.make_sb3("camera.yaml"), buffer_size=1, seed=0)
export("camera", untrained, "camera.yaml", normalize=False)

chunks = Chunks()
export("chunks", chunks, as_dict=True, normalize=envs)
assert chunks.training
export("script", torch.jit.script(torch.nn.Linear(2, 1)), terms=["qvel", "qpos"])
export("wide", torch.jit.script(torch.nn.Linear(2, 3)))
pathlib.Path("counting.onnx").write_text("an earlier model")
export("counting", Counting())
print(json.dumps(outcomes))
