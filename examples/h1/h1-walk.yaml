# Unitree's H1 follows a velocity command, with the PD control and the observation of Unitree's own recurrent policy.
# docs/examples.md says where to get the scene and the policy, which go beside this file:
#   benchwright run h1-walk.yaml --policy h1_policy.onnx
name: h1-walk
instruction: Walk at the commanded velocity.
scene: scene.xml
default_robot: h1
max_steps: $steps
env_config_schema:
  steps: { type: int, range: [100, 3000], default: 500, desc: Control steps of 0.02 s in an episode }
  command_seconds: { type: float, range: [2, 60], default: 60, desc: How long each command lasts }
  kick: { type: float, range: [0, 10], default: 0, desc: The speed in m/s that a kick adds after 3 s }

variables:
  command: # forwards and leftwards in m/s, and the rate of turn in rad/s
    uniform: [[-1, -1, -1], [1, 1, 1]]
    every: $command_seconds

events:
  - { at: 3, kick: { body: pelvis, speed: $kick } }

action:
  type: pd
  kp: [150, 150, 150, 200, 40, 150, 150, 150, 200, 40]
  kd: [2, 2, 2, 4, 2, 2, 2, 2, 4, 2]
  offset: [0, 0, -0.1, 0.3, -0.2, 0, 0, -0.1, 0.3, -0.2]
  scale: 0.25

observation:
  - { type: expr, name: spin, value: "0.25 * qvel[3:6]" }
  - { type: gravity, body: pelvis }
  - { type: constant, name: command, values: $command, scale: [2, 2, 0.25] }
  - { type: expr, name: pose, value: "qpos[7:] - [0, 0, -0.1, 0.3, -0.2, 0, 0, -0.1, 0.3, -0.2]" }
  - { type: joint_velocities, scale: 0.05 }
  - { type: previous_action }
  - { type: expr, name: clock, value: "[sin(2 * pi * time / 0.8), cos(2 * pi * time / 0.8)]" }

terminate_on_success: false
success:
  all:
    - expr: "step >= $steps"
    - hold:
        steps: 50
        all:
          - expr: "distance(rotate(inverse(qpos[3:7]), qvel[:3]).xy, $command.xy) < 0.5 * norm($command.xy) + 0.2"
          - expr: "abs(qvel[5] - $command.z) < 0.5 * abs($command.z) + 0.8"

failure: &fallen
  expr: "abs(euler(quat(pelvis)).x) > 0.8 or abs(euler(quat(pelvis)).y) > 1"

dense_reward:
  - term: { expr: "dt * exp(-sum((rotate(inverse(qpos[3:7]), qvel[:3]).xy - $command.xy)^2) / 0.25)" }
  - term: { expr: "dt * 0.5 * exp(-(qvel[5] - $command.z)^2 / 0.25)" }

# Each error starts at 3, and each step replaces its share of that. So the steps that a fall cuts off count as 3.
metrics:
  linear_error:
    desc: Mean error of the planar velocity after the first second, in m/s
    term:
      expr: >-
        if(step == 1, 3, 0)
        + if(step > 50, distance(rotate(inverse(qpos[3:7]), qvel[:3]).xy, $command.xy) - 3, 0) / ($steps - 50)
    aggregate: sum
    direction: lower
    worst: 3
  yaw_error:
    desc: Mean error of the rate of turn after the first second, in rad/s
    term:
      expr: >-
        if(step == 1, 3, 0)
        + if(step > 50, abs(qvel[5] - $command.z) - 3, 0) / ($steps - 50)
    aggregate: sum
    direction: lower
    worst: 3
  survival_rate:
    desc: The share of episodes without a fall
    condition: { not: *fallen }
    aggregate: always
    direction: higher
metric_menu:
  episode_reward: { worst: 0 }
