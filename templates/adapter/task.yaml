# For an official score: benchwright submit task.yaml --policy example-submission
benchmark: Corridor
env_config: { length: 4 }
n_episodes: 20
target: 0.9
