# MuJoCo's humanoid must get 2 m forward without falling. docs/examples.md says where to get humanoid.xml, which
# goes beside this file:
#   benchwright run humanoid-walk.yaml --policy random
name: humanoid-walk
instruction: Walk two metres forward without falling.
scene: humanoid.xml
default_robot: humanoid
max_steps: 500
init_state:
  - randomize: { type: uniform, joint: abdomen_y, low: -0.1, high: 0.1 }
  - randomize: { type: uniform, joint: abdomen_z, low: -0.1, high: 0.1 }
success:
  base_beyond_x: [2]
failure:
  body_below_z: [torso, 0.8]
dense_reward:
  - term: { type: base_velocity_tracking, vx: 1 }
  - term: { type: control_cost, weight: 0.01 }
