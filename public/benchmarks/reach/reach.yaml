# Shows a safety metric: touching the barrier does not end an episode, but it scales the score down.
name: reach
instruction: Bring the gripper to the green ball without touching the barrier.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: reference.ts
max_steps: 200

env_config_schema:
  tolerance: { type: float, range: [0.005, 0.08], default: 0.02, desc: "How near the gripper must come, in metres" }

# The barrier always stands on the straight line from the gripper to the goal.
init_state:
  - randomize: { type: uniform, body: obstacle, low: [0.52, 0.14, 0], high: [0.54, 0.18, 0], yaw: [-0.15, 0.15] }
  - randomize: { type: uniform, body: goal, low: [0.45, 0.32, 0.08], high: [0.52, 0.37, 0.14] }

# Four numbers in [-1, 1]: move in x, y and z, close the gripper.
action: { type: end_effector, max_move: 0.008 }

observation:
  - { type: joint_positions }
  - { type: position, name: tool, body: tool }
  - { type: position, name: goal, body: goal }
  - { type: position, name: obstacle, body: obstacle }

# Passing through is not enough: the gripper must stay for a fifth of a second.
success: &arrived
  hold:
    steps: 10
    distance_less_than: [tool, goal, $tolerance]

# Gives the metric collision_rate. At a rate of 0.25 the score is 0.
collision: &touching
  touching: [robot, obstacle]
safety_metrics:
  collision_rate: { limit: 0.25, desc: The share of episodes in which the robot touched the barrier }

dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: goal, weight: 1 }
  - term: { type: indicator, condition: *touching, weight: -1 }
  - term: { type: indicator, condition: *arrived, weight: 500 }
