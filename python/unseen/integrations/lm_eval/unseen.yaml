# Any puzzles, chosen with --metadata '{"unseen": {"puzzle": "hanoi,river"}}'.
task: unseen
class: !function unseen.integrations.lm_eval._hooks.Task
custom_dataset: !function unseen.integrations.lm_eval._hooks.dataset
test_split: test
output_type: generate_until
num_fewshot: 0
doc_to_text: prompt
# Any valid solution passes, so there is no target to compare with.
doc_to_target: ""
generation_kwargs:
  # The default stops at a blank line, which would cut off most reasoning.
  until: []
  max_gen_toks: 16384
process_results: !function unseen.integrations.lm_eval._hooks.process_results
metric_list:
  - metric: acc
    aggregation: mean
    higher_is_better: true
metadata:
  version: 1
