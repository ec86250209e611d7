include: unseen.yaml
task: unseen_crossword
dataset_kwargs: {task_puzzle: crossword}
