# What openpi's LIBERO example sends to a stock server, such as pi05_libero.
env_config: { obs_mode: image, camera_size: 256, settle_steps: 0 }
wait: { steps: 10, action: [0, 0, 0, 0, 0, 0, -1] }
keys:
  observation/image: { image: agentview_image, flip: [rows, columns], resize: 224 }
  observation/wrist_image: { image: robot0_eye_in_hand_image, flip: [rows, columns], resize: 224 }
  observation/state: [robot0_eef_pos, { axis_angle: robot0_eef_quat }, robot0_gripper_qpos]
action_horizon: 5
