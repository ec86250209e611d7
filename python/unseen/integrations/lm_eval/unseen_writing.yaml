include: unseen.yaml
task: unseen_writing
dataset_kwargs: {task_puzzle: writing}
