# What LeRobot's LIBERO env and its processor give to a policy, without the batch axis.
env_config: { obs_mode: image, camera_size: 256, settle_steps: 0 }
wait: { steps: 10, action: [0, 0, 0, 0, 0, 0, -1] }
keys:
  observation.images.image: { image: agentview_image, flip: [rows, columns], channels: first, dtype: float32 }
  observation.images.image2: { image: robot0_eye_in_hand_image, flip: [rows, columns], channels: first, dtype: float32 }
  observation.state: [robot0_eef_pos, { axis_angle: robot0_eef_quat }, robot0_gripper_qpos]
dtype: float32
prompt_key: task
