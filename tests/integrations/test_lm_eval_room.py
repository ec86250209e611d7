import pytest

from unseen import InputError
from unseen.integrations.lm_eval._room import reply_tokens

COMPLETIONS = {"base_url": "http://127.0.0.1/v1/completions"}


@pytest.mark.parametrize(
    ("model_args", "tokens"),
    [
        ({"pretrained": "m"}, 16_384),
        ({"base_url": "http://127.0.0.1/v1/chat/completions", "max_length": 2048}, 16_384),
        (COMPLETIONS | {"tokenized_requests": False}, 16_384),
        (COMPLETIONS | {"max_length": 32_768}, 16_384),
        (COMPLETIONS, 1047),
        ({"pretrained": "m", "max_model_len": 16_384}, 15_383),
    ],
)
def test_the_reply_gets_what_the_prompt_leaves(model_args, tokens):
    assert reply_tokens(16_384, "x" * 2000, model_args) == tokens


def test_a_prompt_that_would_be_cut_is_refused():
    with pytest.raises(InputError, match="raise max_length"):
        reply_tokens(16_384, "x" * 4000, COMPLETIONS)
