include: unseen.yaml
task: unseen_hanoi
dataset_kwargs: {task_puzzle: hanoi}
