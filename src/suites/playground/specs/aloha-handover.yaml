# MuJoCo Playground's AlohaHandOver: its scene, starts, timing, action and endings. It defines no success, so that is
# ours, and so is the reward.
name: aloha-handover
instruction: Pick up the box with the left arm, hand it to the right arm, and bring it to the target.
scene: "@playground/mujoco_playground/_src/manipulation/aloha/xmls/mjx_hand_over.xml"
robots: { aloha: aloha.robot.yaml }
default_robot: aloha
reference_policy: aloha-handover.ts
max_steps: 250
control_hz: 50

variables:
  target: { uniform: [[0.05, -0.15, 0.1], [0.35, 0.15, 0.4]] } # its x counts as at least 0.15

init_state:
  - keyframe: home
  - randomize: { type: uniform, body: box, low: [-0.21, -0.1, 0.0307918], high: [-0.11, 0.1, 0.0307918] }
  - set: { body: mocap_target, pos: $target }

events:
  - { when: { expr: "$target.x < 0.15" }, set: { body: mocap_target, pos: [0.15, $target.y, $target.z] } }

action: { type: actuators, max_delta: 0.015, limits: [{ actuator: left/gripper, low: 0.01 }] }

observation:
  - { type: qpos }
  - { type: qvel }
  - { type: position, name: box, body: box }
  - { type: position, name: box_top, body: box_top }
  - { type: position, name: box_bottom, body: box_bottom }
  - { type: rotation_rows, name: box_axes, body: box, rows: [1, 2] }
  - { type: position, name: left_tool, body: left/gripper }
  - { type: rotation_rows, name: left_axes, body: left/gripper, rows: [1, 2] }
  - { type: position, name: right_tool, body: right/gripper }
  - { type: rotation_rows, name: right_axes, body: right/gripper, rows: [1, 2] }
  - { type: expr, name: target, value: "[max($target.x, 0.15), $target.y, $target.z]" }

success: &handed
  sequence:
    - all:
        - grasped: [box, left]
        - not: { touching: [right, box] }
        - body_above_z: [box, 0.15]
    - hold:
        steps: 5
        all:
          - grasped: [box, right]
          - not: { touching: [left, box] }
          - distance_less_than: [box, mocap_target, 0.05]

failure: &dropped
  any:
    - sequence: [{ body_above_z: [box, 0.15] }, { body_below_z: [box, 0.05] }]
    - body_below_z: [box, 0]
    - expr: "max(abs(pos(box))) > 1"

# Every step costs something, so dawdling never pays, and neither does dropping the box.
dense_reward:
  - term: { type: distance_neg, body_a: box, body_b: mocap_target, weight: 1 }
  - term: { type: indicator, condition: { not: { grasped: [box] } }, weight: -0.2 }
  - term: { type: indicator, condition: *handed, weight: 500 }
  - term: { type: indicator, condition: *dropped, weight: -500 }
