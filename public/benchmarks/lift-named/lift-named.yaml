# Shows a variable: each episode draws one of three cubes, and only the instruction says which.
name: lift-named
instruction: Pick up the $colour cube and hold it in the air.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: reference.ts
max_steps: 200

env_config_schema:
  height: { type: float, range: [0.06, 0.3], default: 0.15, desc: "How high the cube's centre must be, in metres" }

# The instruction says the key, and the clauses get the body.
variables:
  colour: { choice: { red: red_cube, green: green_cube, blue: blue_cube } }

# All three are drawn alike, so a cube's place says nothing of whether it is meant.
init_state:
  - randomize:
      {
        type: uniform,
        body: red_cube,
        low: &low [0.38, -0.22, 0.02],
        high: &high [0.58, 0.22, 0.02],
        yaw: &yaw [-3.14, 3.14],
        min_separation: 0.12,
      }
  - randomize: { type: uniform, body: green_cube, low: *low, high: *high, yaw: *yaw, min_separation: 0.12 }
  - randomize: { type: uniform, body: blue_cube, low: *low, high: *high, yaw: *yaw, min_separation: 0.12 }

# Five numbers in [-1, 1]: move in x, y and z, turn about z, close the gripper.
action: { type: end_effector, rotation: yaw, max_move: 0.008 }

# No term uses $colour, or a policy would not need to read.
observation:
  - { type: joint_positions }
  - { type: position, name: tool, body: tool }
  - { type: yaw, name: tool_yaw, body: tool }
  - { type: position, name: red, body: red_cube }
  - { type: yaw, name: red_yaw, body: red_cube }
  - { type: position, name: green, body: green_cube }
  - { type: yaw, name: green_yaw, body: green_cube }
  - { type: position, name: blue, body: blue_cube }
  - { type: yaw, name: blue_yaw, body: blue_cube }
  - {
      type: condition,
      name: grasped,
      condition: { any: [grasped: [red_cube], grasped: [green_cube], grasped: [blue_cube]] },
    }

success: &lifted
  hold:
    steps: 10
    all:
      - grasped: [$colour]
      - body_above_z: [$colour, $height]

# Lifting another cube fails, so trying each in turn earns nothing.
failure: &failed
  any:
    - body_below_z: [$colour, -0.1]
    - all:
        - any: [body_above_z: [red_cube, 0.05], body_above_z: [green_cube, 0.05], body_above_z: [blue_cube, 0.05]]
        - not: { body_above_z: [$colour, 0.05] }

dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: $colour, weight: 1 }
  - term: { type: indicator, condition: { not: { grasped: [$colour] } }, weight: -0.2 }
  - term: { type: tolerance, condition: { body_above_z: [$colour, $height] }, margin: 0.2, weight: 1 }
  - term: { type: constant, value: -1 }
  - term: { type: indicator, condition: *lifted, weight: 500 }
  - term: { type: indicator, condition: *failed, weight: -500 }
