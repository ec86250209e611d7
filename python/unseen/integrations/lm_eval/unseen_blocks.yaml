include: unseen.yaml
task: unseen_blocks
dataset_kwargs: {task_puzzle: blocks}
