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

observation:
  - { type: sensor, name: angular_velocity, sensor: gyro }
  - { type: sensor, name: up, sensor: upvector }
  - { type: joint_positions, offset: home }
  - { type: joint_velocities }
  - { type: previous_action, delay: 1 } # Playground observes before it notes the step's action and phase
  - { type: constant, name: command, values: $command }
  - { type: joint_velocities, name: velocity_history }
  - { type: joint_errors }
  - type: expr
    name: left_contact
    value: "max(sensor(left_foot1_floor_found), sensor(left_foot2_floor_found), sensor(left_foot3_floor_found)) > 0"
  - type: expr
    name: right_contact
    value: "max(sensor(right_foot1_floor_found), sensor(right_foot2_floor_found), sensor(right_foot3_floor_found)) > 0"
  - { type: phase, frequency: $gait_frequency, offsets: [0, 3.141592653589793], delay: 1 }
  - { type: expr, name: gait, value: "[$gait_frequency, 0, $foot_height]" } # gait 0 is the walk

terminate_on_success: false
success:
  all:
    - expr: "step >= $steps"
    - hold:
        steps: 50
        all:
          - expr: "distance(sensor(local_linvel).xy, $command.xy) < 0.5 * norm($command.xy) + 0.2"
          - expr: "abs(sensor(gyro).z - $command.z) < 0.5 * abs($command.z) + 0.8"

failure: &fallen
  any:
    - expr: "sensor(upvector).z < 0.85"
    # A joint is out of its range.
    - expr: >-
        min(qpos[7:] - [-0.43, -0.43, -1.57, -0.26, -0.87, -0.43, -0.43, -1.57, -0.26, -0.87,
        -2.35, -2.87, -0.34, -1.3, -1.25, -2.87, -3.11, -4.45, -1.25]) < 0
    - expr: >-
        max(qpos[7:] - [0.43, 0.43, 1.57, 2.05, 0.52, 0.43, 0.43, 1.57, 2.05, 0.52,
        2.35, 2.87, 3.11, 4.45, 2.61, 2.87, 0.34, 1.3, 2.61]) > 0

dense_reward:
  - term: { expr: "dt * exp(-sum((sensor(local_linvel).xy - $command.xy)^2) / 0.25)" }
  - term: { expr: "dt * 0.5 * exp(-(sensor(gyro).z - $command.z)^2 / 0.25)" }

metrics:
  linear_error:
    desc: Mean error of the planar velocity after the first second, in m/s
    term: { expr: "if(step > 50, distance(sensor(local_linvel).xy, $command.xy), 0) / ($steps - 50)" }
    aggregate: sum
    direction: lower
    worst: 3
  yaw_error:
    desc: Mean error of the rate of turn after the first second, in rad/s
    term: { expr: "if(step > 50, abs(sensor(gyro).z - $command.z), 0) / ($steps - 50)" }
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
