"""A maze of Gymnasium-Robotics.

benchwright serve --adapter examples/gymnasium/point_maze.py:PointMaze
"""

from ale_gym.gymnasium_adapter import GymnasiumAdapter


class PointMaze(GymnasiumAdapter):
    env_id = "gymnasium_robotics:PointMaze_Open-v3"
    env_config_schema = {
        "continuing_task": {"values": [False, True], "default": False, "desc": "Whether it goes on at the goal"},
    }
    metric_name = "success_rate"
    metric_menu = {"success_rate": {"direction": "higher", "desc": "The share of episodes that end at the goal"}}
    worst_reward = 0
