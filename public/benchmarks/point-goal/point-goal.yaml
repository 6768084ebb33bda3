# Shows navigation: results give success_rate, spl (success weighted by path length) and collision_rate.
name: point-goal
instruction: Drive to the green disc without touching anything.
scene: scene.xml
default_robot: rover
supported_robots: [rover]
reference_policy: reference.ts
max_steps: 300
control_hz: 20

env_config_schema:
  tolerance: { type: float, range: [0.1, 0.5], default: 0.2, desc: "How near the goal counts as there, in metres" }

# The separation leaves a gap between any two pillars that the rover fits through.
init_state:
  - randomize: { type: uniform, body: base, low: [-2.2, -1.2, 0.07], high: [-1.9, 1.2, 0.07], yaw: [-3.14, 3.14] }
  - randomize: { type: uniform, body: goal, low: [1.9, -1.2, 0], high: [2.2, 1.2, 0] }
  - randomize: { type: uniform, body: pillar1, low: [-1.1, 0, 0], high: [0, 1.2, 0], min_separation: 1 }
  - randomize: { type: uniform, body: pillar2, low: [-1.1, -1.2, 0], high: [0, 0, 0], min_separation: 1 }
  - randomize: { type: uniform, body: pillar3, low: [0, 0, 0], high: [1.1, 1.2, 0], min_separation: 1 }
  - randomize: { type: uniform, body: pillar4, low: [0, -1.2, 0], high: [1.1, 0, 0], min_separation: 1 }

# Two numbers in [-1, 1]: forward speed and rate of turn.
action: { type: base_velocity, max_speed: 0.7, max_turn_rate: 2 }

# All in the rover's own frame: x ahead, y to the left.
observation:
  - { type: position, name: goal, body: goal, relative_to: base }
  - { type: position, name: pillar1, body: pillar1, relative_to: base }
  - { type: position, name: pillar2, body: pillar2, relative_to: base }
  - { type: position, name: pillar3, body: pillar3, relative_to: base }
  - { type: position, name: pillar4, body: pillar4, relative_to: base }
  - { type: linear_velocity, body: base, local: true }
  - { type: angular_velocity, body: base, local: true }

success: &arrived
  planar_distance_less_than: [base, goal, $tolerance]

collision: &touching
  any:
    - touching: [robot, pillars]
    - touching: [robot, walls]

navigation: { goal: goal, goal_radius: $tolerance, obstacles: [pillars], clearance: 0.18 }

# Every step costs something, so dawdling never pays, and the bonus outweighs a whole episode's costs.
dense_reward:
  - term: { type: distance_neg, body_a: base, body_b: goal, weight: 0.2 }
  - term: { type: indicator, condition: *touching, weight: -0.5 }
  - term: { type: indicator, condition: *arrived, weight: 500 }
