# Shows two robots in one scene, and a goal whose stages must come in order.
name: handover
instruction: Pick up the baton with the left arm and hand it to the right arm in the air.
scene: scene.xml
default_robot: arm7
supported_robots: [arm7, arm6]
reference_policy: reference.ts
max_steps: 300

# Each is the robot that is evaluated, since neither names one.
mounts:
  left: { pos: [-0.65, 0, 0] }
  right: { pos: [0.65, 0, 0], yaw: 3.141592653589793 }

env_config_schema:
  height: { type: float, range: [0.06, 0.2], default: 0.12, desc: "How high the baton's centre must be, in metres" }

init_state:
  - randomize: { type: uniform, body: baton, low: [-0.18, -0.2, 0.02], high: [-0.08, 0.2, 0.02], yaw: [-0.6, 0.6] }

# Ten numbers in [-1, 1]. For the left arm and then the right: move in x, y and z, turn about z, close the gripper.
action: { type: end_effector, rotation: yaw, max_move: 0.008 }

observation:
  - { type: joint_positions }
  - { type: position, name: left_tool, body: left/tool }
  - { type: yaw, name: left_yaw, body: left/tool }
  - { type: position, name: right_tool, body: right/tool }
  - { type: yaw, name: right_yaw, body: right/tool }
  - { type: position, name: left_end, body: left_end }
  - { type: position, name: right_end, body: right_end }
  - { type: condition, name: left_grasps, condition: &left_grasps { grasped: [baton, left] } }
  - { type: condition, name: right_grasps, condition: &right_grasps { grasped: [baton, right] } }

success: &handed
  sequence:
    - all:
        - *left_grasps
        - not: { touching: [right, baton] }
        - &raised
          body_above_z: [baton, $height]
    - hold:
        steps: 10
        all:
          - *right_grasps
          - not: { touching: [left, baton] }
          - *raised

# Putting the baton down for the other arm is no handover.
failure: &dropped
  any:
    - body_below_z: [baton, -0.1]
    - sequence:
        - all: [*left_grasps, *raised]
        - touching: [table, baton]

collision: { touching: [left, right] }

# Every step costs something, so dawdling never pays, and neither does dropping the baton.
dense_reward:
  - term: { type: distance_neg, body_a: right/tool, body_b: right_end, weight: 1 }
  - term: { type: indicator, condition: { not: { grasped: [baton] } }, weight: -0.2 }
  - term: { type: indicator, condition: { not: *raised }, weight: -0.2 }
  - term: { type: constant, value: -0.1 }
  - term: { type: indicator, condition: *handed, weight: 500 }
  - term: { type: indicator, condition: *dropped, weight: -500 }
