# MuJoCo Playground's Go1JoystickFlatTerrain, with the observation and action of its trained policy.
# The success, the reward and the metrics are ours.
name: go1-joystick
instruction: Walk at the commanded velocity.
scene: "@playground/mujoco_playground/_src/locomotion/go1/xmls/scene_mjx_feetonly_flat_terrain.xml"
default_robot: go1
max_steps: $steps
env_config_schema:
  steps: { type: int, range: [100, 3000], default: 500, desc: Control steps of 0.02 s in an episode }
  command_seconds: { type: float, range: [2, 60], default: 60, desc: How long each command lasts }
  kick: { type: float, range: [0, 10], default: 0, desc: The speed in m/s that a kick adds after 3 s }

variables:
  command: # forwards and leftwards in m/s, and the rate of turn in rad/s
    uniform: [[-1.5, -0.8, -1.2], [1.5, 0.8, 1.2]]
    every: $command_seconds

init_state:
  - keyframe: home

events:
  - { at: 3, kick: { body: trunk, speed: $kick } }

action: { type: actuators, offset: home, scale: 0.5 }

observation:
  - { type: sensor, name: linear_velocity, sensor: local_linvel }
  - { type: sensor, name: angular_velocity, sensor: gyro }
  - { type: gravity, body: imu }
  - { type: joint_positions, offset: home }
  - { type: joint_velocities }
  - { type: previous_action }
  - { type: constant, name: command, values: $command }

terminate_on_success: false
success:
  all:
    - expr: "step >= $steps"
    - hold:
        steps: 50
        all:
          - expr: "distance(sensor(local_linvel).xy, $command.xy) < 0.5 * norm($command.xy) + 0.1"
          - expr: "abs(sensor(gyro).z - $command.z) < 0.5 * abs($command.z) + 0.2"

failure: &fallen
  expr: "sensor(upvector).z < 0"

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
