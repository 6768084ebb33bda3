# Unitree's G1 follows a velocity command for 10 s. The observation and action are those of MuJoCo Playground's
# trained policy. docs/examples.md says where to get the scene and the policy, which go beside this file:
#   benchwright run g1-walk.yaml --policy g1_policy.onnx
name: g1-walk
instruction: Walk at the commanded velocity.
scene: scene_mjx_feetonly_flat_terrain.xml
default_robot: g1
max_steps: 500
env_config_schema:
  vx: { type: float, range: [-1, 1], default: 1, desc: The commanded forward speed in m/s }
  vy: { type: float, range: [-0.5, 0.5], default: 0, desc: The commanded leftward speed in m/s }
  wz: { type: float, range: [-1, 1], default: 0, desc: The commanded rate of turn in rad/s }
  goal_x: { type: float, range: [0.5, 10], default: 7, desc: The x in metres that counts as success }
init_state:
  - keyframe: knees_bent
  - randomize: { type: uniform, joint: left_elbow_joint, low: 0.5, high: 0.7 }
  - randomize: { type: uniform, joint: right_elbow_joint, low: 0.5, high: 0.7 }
action: { type: actuators, offset: knees_bent, scale: 0.5 }
observation:
  - { type: sensor, sensor: local_linvel_pelvis, name: linear_velocity }
  - { type: sensor, sensor: gyro_pelvis, name: angular_velocity }
  - { type: gravity, body: imu_in_pelvis }
  - { type: constant, values: [$vx, $vy, $wz], name: command }
  - { type: joint_positions, offset: knees_bent }
  - { type: joint_velocities }
  - { type: previous_action }
  - { type: phase, frequency: 1.5, offsets: [0, 3.141592653589793] }
terminate_on_success: false
success:
  base_beyond_x: [$goal_x]
failure:
  any:
    - base_tipped: [0.7]
    - base_below_z: [0.4]
dense_reward:
  - term: { type: base_velocity_tracking, vx: $vx, vy: $vy, wz: $wz }
