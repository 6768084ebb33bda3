# For an official score: benchwright submit task.yaml --policy policy.ts
benchmark: touch-the-ball
env_config: { tolerance: 0.03 }
n_episodes: 20
target: 0.9
