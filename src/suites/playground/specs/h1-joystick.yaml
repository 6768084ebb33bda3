# MuJoCo Playground's H1JoystickGaitTracking: its scene, commands, observation, action and endings.
# The success, the reward and the metrics are ours.
name: h1-joystick
instruction: Walk at the commanded velocity.
scene: "@playground/mujoco_playground/_src/locomotion/h1/xmls/scene_mjx_feetonly.xml"
default_robot: h1
max_steps: $steps
env_config_schema:
  steps: { type: int, range: [100, 3000], default: 500, desc: Control steps of 0.02 s in an episode }
  command_seconds: { type: float, range: [2, 60], default: 60, desc: How long each command lasts }
  kick: { type: float, range: [0, 10], default: 0, desc: The speed in m/s that a kick adds after 3 s }

variables:
  command: # forwards and leftwards in m/s, and the rate of turn in rad/s
    uniform: [[-1.5, -0.5, -1], [1.5, 0.5, 1]]
    every: $command_seconds
    zero_below: 0.1
  gait_frequency: { uniform: [0.5, 2] }
  foot_height: { uniform: [0.08, 0.4] }

init_state:
  - keyframe: home

events:
  - { at: 3, kick: { body: pelvis, speed: $kick } }

action: { type: actuators, max_delta: 0.3 }

# Playground observes before it notes the step's action and phase, so both are a step old. Gait 0 is the walk.
observation:
  - { type: expr, name: imu, value: "[sensor(gyro), sensor(upvector)]" }
  - { type: expr, name: joints, value: "[qpos[7:] - keyframe(home)[7:], qvel[6:], action_before]" }
  - { type: constant, name: command, values: $command }
  - { type: expr, name: servos, value: "[qvel[6:], qpos[7:] - ctrl]" }
  - type: expr
    name: gait
    value: >-
      [contacts(left_ankle_link, floor) > 0, contacts(right_ankle_link, floor) > 0,
      [1, -1] * cos(2 * pi * $gait_frequency * max(time - dt, 0)),
      [1, -1] * sin(2 * pi * $gait_frequency * max(time - dt, 0)),
      $gait_frequency, 0, $foot_height]

terminate_on_success: false
success:
  all:
    - expr: "step >= $steps"
    - hold:
        steps: 50
        # The pelvis sways past these bounds in each stride. Wider ones would let a robot that stands still succeed.
        not:
          any:
            - hold:
                steps: 10
                expr: "distance(sensor(local_linvel).xy, $command.xy) > 0.5 * norm($command.xy) + 0.1"
            - hold:
                steps: 10
                expr: "abs(sensor(gyro).z - $command.z) > 0.5 * abs($command.z) + 0.2"

failure: &fallen # It leans too far, or a joint is out of its range.
  expr: >-
    sensor(upvector).z < 0.85
    or min(qpos[7:] - [-0.43, -0.43, -1.57, -0.26, -0.87, -0.43, -0.43, -1.57, -0.26, -0.87,
    -2.35, -2.87, -0.34, -1.3, -1.25, -2.87, -3.11, -4.45, -1.25]) < 0
    or max(qpos[7:] - [0.43, 0.43, 1.57, 2.05, 0.52, 0.43, 0.43, 1.57, 2.05, 0.52,
    2.35, 2.87, 3.11, 4.45, 2.61, 2.87, 0.34, 1.3, 2.61]) > 0

dense_reward:
  - term:
      {
        type: base_velocity_tracking,
        vx: $command.x,
        vy: $command.y,
        wz: $command.z,
        lin_weight: 0.02,
        ang_weight: 0.01,
      }

# Each error starts at 3, and each step replaces its share of that. So the steps that a fall cuts off count as 3.
metrics:
  linear_error:
    desc: Mean error of the planar velocity after the first second, in m/s
    term:
      expr: >-
        if(step == 1, 3, 0)
        + if(step > 50, distance(sensor(local_linvel).xy, $command.xy) - 3, 0) / ($steps - 50)
    aggregate: sum
    direction: lower
    worst: 3
  yaw_error:
    desc: Mean error of the rate of turn after the first second, in rad/s
    term:
      expr: >-
        if(step == 1, 3, 0)
        + if(step > 50, abs(sensor(gyro).z - $command.z) - 3, 0) / ($steps - 50)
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
