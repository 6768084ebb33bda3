# Shows two free objects whose starts are kept apart, and a goal that must outlast the robot's touch.
name: stack
instruction: Stack the red cube on the blue cube.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: reference.ts
max_steps: 300

env_config_schema:
  tolerance: { type: float, range: [0.005, 0.02], default: 0.015, desc: "How far off centre it may sit, in metres" }

init_state:
  - randomize: { type: uniform, body: red_cube, low: [0.38, -0.2, 0.02], high: [0.56, 0.2, 0.02], yaw: [-3.14, 3.14] }
  - randomize:
      type: uniform
      body: blue_cube
      low: [0.38, -0.2, 0.02]
      high: [0.56, 0.2, 0.02]
      yaw: [-3.14, 3.14]
      min_separation: 0.12 # room for the open fingers

# Five numbers in [-1, 1]: move in x, y and z, turn about z, close the gripper.
action: { type: end_effector, rotation: yaw, max_move: 0.008 }

observation:
  - { type: joint_positions }
  - { type: position, name: tool, body: tool }
  - { type: yaw, name: tool_yaw, body: tool }
  - { type: position, name: red, body: red_cube }
  - { type: yaw, name: red_yaw, body: red_cube }
  - { type: position, name: mark, body: stack_mark }
  - { type: condition, name: grasped, condition: { grasped: [red_cube] } }

success: &stacked
  hold:
    steps: 15
    all:
      - &on_top
        body_on: { body_a: red_cube, body_b: blue_cube, z_offset: 0.03, xy_tol: $tolerance, require_contact: true }
      - on_table: [blue_cube]
      - at_rest: [red_cube]
      - not: { touching: [robot, red_cube] }

failure: &dropped
  any:
    - body_below_z: [red_cube, -0.1]
    - body_below_z: [blue_cube, -0.1]

# Every step costs something, so dawdling never pays, and neither does knocking a cube off the table.
dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: red_cube, weight: 0.5 }
  - term: { type: distance_neg, body_a: red_cube, body_b: stack_mark, weight: 1 }
  # Hold the red cube until it is on top, then let go.
  - term: { type: indicator, condition: { not: { any: [{ grasped: [red_cube] }, *on_top] } }, weight: -0.2 }
  - term: { type: indicator, condition: { grasped: [red_cube] }, weight: -0.05 }
  - term: { type: indicator, condition: *stacked, weight: 500 }
  - term: { type: indicator, condition: *dropped, weight: -500 }
