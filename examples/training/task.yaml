benchmark: reach
n_episodes: 100
target: 0.8
