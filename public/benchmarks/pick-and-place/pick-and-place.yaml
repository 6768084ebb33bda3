# Shows a goal of several parts, and a metric of the benchmark's own.
name: pick-and-place
instruction: Put the red cube in the middle of the tray and let go.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: reference.ts
max_steps: 300

env_config_schema:
  tolerance: { type: float, range: [0.01, 0.06], default: 0.04, desc: "How near the tray's middle, in metres" }

init_state:
  - randomize: { type: uniform, body: cube, low: [0.38, -0.25, 0.02], high: [0.56, 0.25, 0.02], yaw: [-3.14, 3.14] }
  - randomize: { type: uniform, body: tray, low: [0.38, -0.25, 0], high: [0.54, 0.25, 0], min_separation: 0.22 }

# Five numbers in [-1, 1]: move in x, y and z, turn about z, close the gripper.
action: { type: end_effector, rotation: yaw, max_move: 0.008 }

observation:
  - { type: joint_positions }
  - { type: position, name: tool, body: tool }
  - { type: yaw, name: tool_yaw, body: tool }
  - { type: position, name: cube, body: cube }
  - { type: yaw, name: cube_yaw, body: cube }
  - { type: position, name: mark, body: tray_mark }
  - { type: condition, name: grasped, condition: { grasped: [cube] } }

success: &placed
  hold:
    steps: 10
    all:
      - &in_tray
        distance_less_than: [cube, tray_mark, $tolerance]
      - on_table: [cube, tray]
      - at_rest: [cube]
      - not: { touching: [robot, cube] }

failure: &dropped
  body_below_z: [cube, -0.1]

metrics:
  grasp_rate:
    desc: The share of episodes in which the cube was ever grasped
    direction: higher
    condition: { grasped: [cube] }

# Every step costs something, so dawdling never pays, and neither does knocking the cube off the table.
dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: cube, weight: 0.5 }
  - term: { type: distance_neg, body_a: cube, body_b: tray_mark, weight: 1 }
  # Hold the cube until it is in the tray, then let go.
  - term: { type: indicator, condition: { not: { any: [{ grasped: [cube] }, *in_tray] } }, weight: -0.2 }
  - term: { type: indicator, condition: { grasped: [cube] }, weight: -0.05 }
  - term: { type: indicator, condition: *placed, weight: 500 }
  - term: { type: indicator, condition: *dropped, weight: -500 }
