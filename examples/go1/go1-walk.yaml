# Unitree's Go1 follows a velocity command for 10 s. The observation and action are those of MuJoCo Playground's
# trained policy. docs/examples.md says where to get the scene and the policy, which go beside this file:
#   benchwright run go1-walk.yaml --policy go1_policy.onnx
name: go1-walk
instruction: Walk at the commanded velocity.
scene: scene_mjx_feetonly_flat_terrain.xml
default_robot: go1
max_steps: 500
env_config_schema:
  vx: { type: float, range: [-1.5, 1.5], default: 1, desc: The commanded forward speed in m/s }
  vy: { type: float, range: [-0.8, 0.8], default: 0, desc: The commanded leftward speed in m/s }
  wz: { type: float, range: [-1.2, 1.2], default: 0, desc: The commanded rate of turn in rad/s }
  goal_x: { type: float, range: [0.5, 15], default: 8, desc: The x in metres that counts as success }
init_state:
  - keyframe: home
  - randomize: { type: uniform, joint: FR_thigh_joint, low: 0.85, high: 0.95 }
  - randomize: { type: uniform, joint: RL_thigh_joint, low: 0.85, high: 0.95 }
action: { type: actuators, offset: home, scale: 0.5 }
observation:
  - { type: sensor, sensor: local_linvel, name: linear_velocity }
  - { type: sensor, sensor: gyro, name: angular_velocity }
  - { type: gravity, body: imu }
  - { type: joint_positions, offset: home }
  - { type: joint_velocities }
  - { type: previous_action }
  - { type: constant, values: [$vx, $vy, $wz], name: command }
terminate_on_success: false
success:
  base_beyond_x: [$goal_x]
failure:
  any:
    - base_tipped: [0.7]
    - base_below_z: [0.15]
dense_reward:
  - term: { type: base_velocity_tracking, vx: $vx, vy: $vy, wz: $wz }
