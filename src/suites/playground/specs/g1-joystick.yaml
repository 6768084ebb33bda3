# MuJoCo Playground's G1JoystickFlatTerrain, with the observation and action of its trained policy.
# The success, the reward and the metrics are ours.
name: g1-joystick
instruction: Walk at the commanded velocity.
scene: "@playground/mujoco_playground/_src/locomotion/g1/xmls/scene_mjx_feetonly_flat_terrain.xml"
default_robot: g1
max_steps: $steps
env_config_schema:
  steps: { type: int, range: [100, 3000], default: 500, desc: Control steps of 0.02 s in an episode }
  command_seconds: { type: float, range: [2, 60], default: 60, desc: How long each command lasts }
  kick: { type: float, range: [0, 10], default: 0, desc: The speed in m/s that a kick adds after 3 s }

variables:
  command: # forwards and leftwards in m/s, and the rate of turn in rad/s
    uniform: [[-1, -0.5, -1], [1, 0.5, 1]]
    every: $command_seconds

init_state:
  - keyframe: knees_bent

events:
  - { at: 3, kick: { body: pelvis, speed: $kick } }

action: { type: actuators, offset: knees_bent, scale: 0.5 }

observation:
  - { type: sensor, name: linear_velocity, sensor: local_linvel_pelvis }
  - { type: sensor, name: angular_velocity, sensor: gyro_pelvis }
  - { type: gravity, body: imu_in_pelvis }
  - { type: constant, name: command, values: $command }
  - { type: joint_positions, offset: knees_bent }
  - { type: joint_velocities }
  - { type: previous_action }
  - { type: phase, frequency: 1.5, offsets: [0, 3.141592653589793] }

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
                expr: "distance(sensor(local_linvel_pelvis).xy, $command.xy) > 0.5 * norm($command.xy) + 0.1"
            - hold:
                steps: 10
                expr: "abs(sensor(gyro_pelvis).z - $command.z) > 0.5 * abs($command.z) + 0.2"

failure: &fallen
  expr: "sensor(upvector_torso).z < 0"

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
        + if(step > 50, distance(sensor(local_linvel_pelvis).xy, $command.xy) - 3, 0) / ($steps - 50)
    aggregate: sum
    direction: lower
    worst: 3
  yaw_error:
    desc: Mean error of the rate of turn after the first second, in rad/s
    term:
      expr: >-
        if(step == 1, 3, 0)
        + if(step > 50, abs(sensor(gyro_pelvis).z - $command.z) - 3, 0) / ($steps - 50)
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
