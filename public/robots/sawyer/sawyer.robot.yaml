# Meta-World's Sawyer. It is the robot of every scene in that pack, and can be added to others.
format: 1
model: sawyer.xml
base: base
arm_joints: [right_j0, right_j1, right_j2, right_j3, right_j4, right_j5, right_j6]
tool: { body: hand, offset: [0.045, 0, 0], quat: [1, 0, 1, 0] }
mocap: mocap # the arm has no motors: a weld to this body drags the hand
gripper:
  actuator: [r_close, l_close]
  open: [-1, 1]
  closed: [1, -1]
  fingers: [leftclaw, rightclaw]
home: [1.9327, -0.5, -1.0589, 1.6516, 1.0483, 1.0847, 2.2918] # the hand points down at (0, 0.6, 0.2)
