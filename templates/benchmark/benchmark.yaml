name: touch-the-ball
instruction: Bring the gripper to the ball without touching the table.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: policy.ts
max_steps: 150

# What a task may choose. Use a choice below as $name.
env_config_schema:
  tolerance: { type: float, range: [0.01, 0.1], default: 0.03, desc: "How near the gripper must come, in metres" }

init_state:
  - randomize: { type: uniform, body: ball, low: [0.4, 0.2, 0.12], high: [0.5, 0.3, 0.2] }

# Four numbers in [-1, 1]: move in x, y and z, close the gripper.
action: { type: end_effector }

observation:
  - { type: position, name: tool, body: tool }
  - { type: position, name: ball, body: ball }

success:
  hold:
    steps: 5
    distance_less_than: [tool, ball, $tolerance]

dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: ball, weight: 1 }

collision:
  touching: [robot, table]
safety_metrics:
  collision_rate: { limit: 0.2, desc: The share of episodes in which the robot touched the table }
