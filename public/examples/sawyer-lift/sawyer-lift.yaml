# A goal of your own on one of Meta-World's scenes. It needs the pack: benchwright assets add metaworld
name: sawyer-lift
instruction: Lift the puck 15 cm and hold it there.
scene: "@metaworld/sawyer_xyz/sawyer_pick_place_v3.xml"
default_robot: sawyer
supported_robots: [sawyer]
reference_policy: reference.ts
max_steps: 300
control_hz: 80

init_state:
  - randomize: { type: uniform, body: obj, low: [-0.15, 0.55, 0.02], high: [0.15, 0.75, 0.02] }

# Four numbers in [-1, 1]: move in x, y and z, close the gripper.
action: { type: end_effector, max_move: 0.01 }

observation:
  - { type: position, name: tool, body: tool }
  - { type: position, name: puck, body: obj }

success:
  hold:
    steps: 20
    all:
      - body_above_z: [obj, 0.15]
      - grasped: [obj]

dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: obj, weight: 1 }
