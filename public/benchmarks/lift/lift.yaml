# Shows randomised physics: the cube's mass changes from episode to episode, and the policy is not told.
name: lift
instruction: Pick up the red cube and hold it in the air.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: reference.ts
max_steps: 200

env_config_schema:
  height: { type: float, range: [0.06, 0.3], default: 0.15, desc: "How high the cube's centre must be, in metres" }

init_state:
  - randomize: { type: uniform, body: cube, low: [0.38, -0.2, 0.02], high: [0.58, 0.2, 0.02], yaw: [-3.14, 3.14] }
  - randomize: { type: uniform, mass: cube, low: 0.05, high: 0.3 }

# Five numbers in [-1, 1]: move in x, y and z, turn about z, close the gripper.
action: { type: end_effector, rotation: yaw, max_move: 0.008 }

observation:
  - { type: joint_positions }
  - { type: position, name: tool, body: tool }
  - { type: yaw, name: tool_yaw, body: tool }
  - { type: position, name: cube, body: cube }
  - { type: yaw, name: cube_yaw, body: cube }
  - { type: condition, name: grasped, condition: { grasped: [cube] } }

# A cube that is flicked into the air does not count: it must be held there.
success: &lifted
  hold:
    steps: 10
    all:
      - grasped: [cube]
      - body_above_z: [cube, $height]

failure: &dropped
  body_below_z: [cube, -0.1]

# Every step costs something, so dawdling never pays, and neither does knocking the cube off the table.
dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: cube, weight: 1 }
  - term: { type: indicator, condition: { not: { grasped: [cube] } }, weight: -0.2 }
  - term: { type: tolerance, condition: { body_above_z: [cube, $height] }, margin: 0.2, weight: 1 }
  - term: { type: constant, value: -1 }
  - term: { type: indicator, condition: *lifted, weight: 500 }
  - term: { type: indicator, condition: *dropped, weight: -500 }
