include: unseen.yaml
task: unseen_operators
dataset_kwargs: {task_puzzle: operators}
