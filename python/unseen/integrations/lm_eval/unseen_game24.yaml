include: unseen.yaml
task: unseen_game24
dataset_kwargs: {task_puzzle: game24}
