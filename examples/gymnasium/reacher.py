"""A task of dm_control, which Shimmy registers with Gymnasium.

benchwright serve --adapter examples/gymnasium/reacher.py:Reacher
"""

from ale_gym.gymnasium_adapter import GymnasiumAdapter


class Reacher(GymnasiumAdapter):
    env_id = "shimmy:dm_control/reacher-easy-v0"
    # Each of the 1,000 steps gives 0 or 1. dm_control defines no success.
    worst_reward = 0
