include: unseen.yaml
task: unseen_river
dataset_kwargs: {task_puzzle: river}
