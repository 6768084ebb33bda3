# A benchmark is one scene with one goal. Edit anything here: the view follows as you type.
name: drawer-open
instruction: Open the top drawer.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: reference.ts
max_steps: 250

success:
  all:
    - joint_above: [drawer_slide, $opening]

failure:
  any:
    - body_below_z: [gripper, -0.1]

# What a task may set. Write $opening to use it.
env_config_schema:
  opening: { type: float, range: [0.05, 0.2], default: 0.15, desc: "How far the drawer must come out, in metres" }

# Each episode draws its start from its seed.
init_state:
  - randomize: { type: uniform, body: cabinet, low: [0.62, -0.12, 0], high: [0.67, 0.12, 0], yaw: [-0.25, 0.25] }
  - randomize: { type: uniform, joint: drawer_slide, low: -0.05, high: 0 }

# Five numbers in [-1, 1]: move in x, y and z, turn about z, close the gripper.
action: { type: end_effector, rotation: yaw, max_move: 0.006 }

observation:
  - { type: joint_positions }
  - { type: position, name: tool, body: tool }
  - { type: yaw, name: tool_yaw, body: tool }
  - { type: position, name: handle, body: drawer_handle }
  - { type: yaw, name: handle_yaw, body: drawer_handle }
  - { type: condition, name: grasped, condition: { grasped: [drawer_handle] } }

# Every step costs something, so dawdling never pays, and the bonus outweighs a whole episode's costs.
dense_reward:
  - term: { type: distance_neg, body_a: gripper, body_b: drawer_handle, weight: 1 }
  - term: { type: indicator, condition: { not: { grasped: [drawer_handle] } }, weight: -0.05 }
  - term: { type: joint_progress, joint: drawer_slide, target: $opening, weight: 3 }
  - term: { type: indicator, condition: { joint_above: [drawer_slide, $opening] }, weight: 500 }
  - term: { type: indicator, condition: { body_below_z: [gripper, -0.1] }, weight: -500 }
