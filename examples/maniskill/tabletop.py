"""ManiSkill's table-top tasks for one arm. None needs a download.

benchwright serve --adapter examples/maniskill/tabletop.py:Tabletop
"""

from ale_gym.maniskill_adapter import ManiSkillAdapter


class Tabletop(ManiSkillAdapter):
    tasks = [
        "PickCube-v1",
        "PushCube-v1",
        "PullCube-v1",
        "PokeCube-v1",
        "PullCubeTool-v1",
        "StackCube-v1",
        "StackPyramid-v1",
        "PlaceSphere-v1",
        "RollBall-v1",
        "LiftPegUpright-v1",
        "PegInsertionSide-v1",
        "PlugCharger-v1",
    ]
