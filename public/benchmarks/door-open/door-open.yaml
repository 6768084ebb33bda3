# Shows control of the hand's whole pose, and a randomised joint: some doors are stiffer than others.
name: door-open
instruction: Open the cupboard's door.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: reference.ts
max_steps: 300

env_config_schema:
  angle: { type: float, range: [0.3, 1.2], default: 1.0, desc: "How far the door must swing, in radians" }

init_state:
  - randomize: { type: uniform, body: cupboard, low: [0.74, -0.08, 0], high: [0.78, 0.08, 0], yaw: [-0.15, 0.15] }
  - randomize: { type: uniform, damping: door_hinge, low: 0.2, high: 0.8 }

# Seven numbers in [-1, 1]: move in x, y and z, turn about x, y and z, close the gripper.
action: { type: end_effector, rotation: full, max_move: 0.006, max_turn: 0.03 }

observation:
  - { type: joint_positions }
  - { type: position, name: tool, body: tool }
  - { type: orientation, name: tool_quat, body: tool }
  - { type: position, name: handle, body: door_handle }
  - { type: yaw, name: door_yaw, body: door }
  - { type: condition, name: grasped, condition: { grasped: [door_handle] } }

success: &open
  joint_above: [door_hinge, $angle]

# Every step costs something, so dawdling never pays, and the bonus outweighs a whole episode's costs.
dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: door_handle, weight: 1 }
  - term: { type: indicator, condition: { not: { grasped: [door_handle] } }, weight: -0.05 }
  - term: { type: joint_progress, joint: door_hinge, target: $angle, weight: 0.8 }
  - term: { type: indicator, condition: *open, weight: 800 }
