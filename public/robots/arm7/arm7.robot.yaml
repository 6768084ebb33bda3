format: 1
model: arm7.xml
base: base
arm_joints: [joint1, joint2, joint3, joint4, joint5, joint6, joint7]
tool: { site: tool }
gripper:
  actuator: gripper
  open: 0.04
  closed: 0
  fingers: [left_finger, right_finger]
home: home # a keyframe of the model
