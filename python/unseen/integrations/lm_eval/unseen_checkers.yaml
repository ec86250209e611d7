include: unseen.yaml
task: unseen_checkers
dataset_kwargs: {task_puzzle: checkers}
