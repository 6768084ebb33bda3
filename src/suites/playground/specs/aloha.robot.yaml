format: 1
model: "@playground/mujoco_playground/_src/manipulation/aloha/xmls/mjx_aloha.xml"
arms:
  left:
    joints: [left/waist, left/shoulder, left/elbow, left/forearm_roll, left/wrist_angle, left/wrist_rotate]
    tool: { site: left/gripper, quat: [1, 0, 1, 0] } # the site's x axis leaves the hand
    gripper:
      { actuator: left/gripper, open: 0.037, closed: 0.002, fingers: [left/left_finger_link, left/right_finger_link] }
  right:
    joints: [right/waist, right/shoulder, right/elbow, right/forearm_roll, right/wrist_angle, right/wrist_rotate]
    tool: { site: right/gripper, quat: [1, 0, 1, 0] }
    gripper:
      {
        actuator: right/gripper,
        open: 0.037,
        closed: 0.002,
        fingers: [right/left_finger_link, right/right_finger_link],
      }
