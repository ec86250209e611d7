include: unseen.yaml
task: unseen_rulebook
dataset_kwargs: {task_puzzle: rulebook}
