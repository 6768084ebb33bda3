# MuJoCo Playground's AlohaSinglePegInsertion: its scene, starts, timing, observation and ending. It defines no success,
# so that is ours, and so is the reward.
name: aloha-peg-insertion
instruction: Lift the socket with the left arm and the peg with the right, and push the peg into the socket.
scene: aloha-peg-insertion.xml
robots: { aloha: aloha.robot.yaml }
default_robot: aloha
max_steps: 500
control_hz: 200

init_state:
  - keyframe: home
  - randomize: { type: uniform, body: socket, low: [-0.1, -0.1, 0], high: [0.1, 0.1, 0], relative: true }
  - randomize: { type: uniform, body: peg, low: [-0.1, -0.1, 0], high: [0.1, 0.1, 0], relative: true }

# Playground applies each action twice, for one physics step and 0.005 each time.
action: { type: actuators, max_delta: 0.01 }

observation:
  - { type: qpos }
  - { type: qvel }
  - { type: position, name: left_tool, body: left/gripper }
  - { type: position, name: socket, body: socket }
  - { type: position, name: right_tool, body: right/gripper }
  - { type: position, name: peg, body: peg }
  - { type: position, name: socket_entrance, body: socket_entrance }
  - { type: position, name: peg_tip, body: peg_end2 }
  - { type: rotation_rows, name: socket_axes, body: socket, rows: [2] }
  - { type: rotation_rows, name: peg_axes, body: peg, rows: [2] }

terminate_on_success: false
success: &inserted
  hold:
    steps: 10
    all:
      # The socket is open at x = 0.048 and closed at −0.04, and the peg has 8 mm of play to each side.
      - expr: "-0.044 < pos(peg_end2, socket).x < 0.008 and max(abs(pos(peg_end2, socket).yz)) < 0.012"
      - body_above_z: [socket, 0.05]
      - body_above_z: [peg, 0.05]

failure:
  expr: "max(abs([pos(socket), pos(peg)])) > 1"

dense_reward:
  - term: { expr: "dt * max(0, 1 - distance(pos(left/gripper), pos(socket)) / 0.3)" }
  - term: { expr: "dt * max(0, 1 - distance(pos(right/gripper), pos(peg)) / 0.3)" }
  - term: { expr: "dt * 4 * max(0, 1 - distance(pos(socket), [-0.05, 0, 0.15]) / 0.15)" }
  - term: { expr: "dt * 4 * max(0, 1 - distance(pos(peg), [0.05, 0, 0.15]) / 0.15)" }
  - term: { type: indicator, condition: *inserted, weight: 0.1 }
metric_menu:
  episode_reward: { worst: 0 }
