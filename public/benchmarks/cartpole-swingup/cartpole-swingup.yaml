# Shows a scene that is its own robot, driven by force, and a benchmark that is scored by its reward.
name: cartpole-swingup
instruction: Swing the pole up and keep it upright.
scene: scene.xml
default_robot: cartpole
reference_policy: reference.ts
max_steps: 500
metric_name: episode_reward

env_config_schema:
  tolerance: { type: float, range: [0.05, 0.5], default: 0.2, desc: "How far the pole may lean, in radians" }

# The pole hangs down, a little askew.
init_state:
  - randomize: { type: uniform, joint: slider, low: -0.3, high: 0.3 }
  - randomize: { type: uniform, joint: hinge, low: 2.9, high: 3.38 }

# One number in [-1, 1]: the push on the cart.
action: { type: actuators }

observation:
  - { type: qpos } # the cart's position, then the pole's angle from upright
  - { type: qvel }

# Upright for five of the ten seconds, without a break. The episode runs on, so that staying up keeps paying.
terminate_on_success: false
success:
  hold:
    steps: 250
    axis_aligned: &upright { body: pole, axis: [0, 0, 1], direction: [0, 0, 1], tol: $tolerance }

# At most 1 a step: half for being upright, and half that fades with the lean.
dense_reward:
  - term: { type: indicator, condition: { axis_aligned: *upright }, weight: 0.5 }
  - term: { type: tolerance, condition: { axis_aligned: *upright }, margin: 2, weight: 0.5 }
  - term: { type: distance_neg, body_a: cart, body_b: stand, weight: 0.1 }
  - term: { type: control_cost, weight: 0.01 }
