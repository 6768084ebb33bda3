# MuJoCo Playground's LeapCubeReorient: its scene, starts and ending, with the observation and action of its trained
# policy. The rule for goals, the success, the reward and the metrics are ours.
name: leap-reorient
instruction: Turn the cube in the hand to each goal orientation, and do not drop it.
scene: "@playground/mujoco_playground/_src/manipulation/leap_hand/xmls/scene_mjx_cube.xml"
default_robot: leap
max_steps: 1000
control_hz: 20
env_config_schema:
  tolerance: { type: float, range: [0.05, 1], default: 0.4, desc: The angle in radians within which a goal is reached }

variables:
  goal:
    rotation: uniform
    moves: goal
    when: &reached { orientation_within: [cube, $goal, $tolerance] }

init_state:
  - keyframe: home
  - randomize:
      type: normal
      joints:
        [
          if_mcp,
          if_rot,
          if_pip,
          if_dip,
          mf_mcp,
          mf_rot,
          mf_pip,
          mf_dip,
          rf_mcp,
          rf_rot,
          rf_pip,
          rf_dip,
          th_cmc,
          th_axl,
          th_mcp,
          th_ipl,
        ]
      mean: 0
      std: 0.1
      relative: true
  - randomize: { type: uniform, body: cube, low: [0.09, -0.01, 0.04], high: [0.11, 0.01, 0.06] }
  - randomize: { type: rotation, body: cube }

action: { type: actuators, max_delta: 0.5 }

observation:
  - { type: joint_positions }
  - { type: joint_errors }
  - { type: expr, name: cube_offset, value: "sensor(palm_position) - sensor(cube_position)" }
  - { type: expr, name: cube_turn, value: "matrix(compose(quat(cube), inverse($goal)))[3:]" }
  - { type: previous_action }

terminate_on_success: false
success: *reached
failure: &dropped
  body_below_z: [cube, -0.05]

dense_reward:
  - term: { expr: "dt * max(0, 1 - angle(quat(cube), $goal) / pi)" }
  - term: { type: indicator, condition: *reached, weight: 20 }

metrics:
  goals: { desc: Goals reached in an episode, condition: *reached, aggregate: sum, direction: higher, worst: 0 }
  goals_per_minute: { desc: Goals a minute, condition: *reached, aggregate: per_minute, direction: higher, worst: 0 }
  drop_rate: { desc: The share of episodes that drop the cube, condition: *dropped, aggregate: ever, direction: lower }
metric_menu:
  episode_reward: { worst: 0 }
