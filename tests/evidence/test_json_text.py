from json import JSONEncoder

import pytest

from unseen.evidence import json_text


@pytest.mark.parametrize("options", [{}, {"sort_keys": True, "separators": (",", ":")}])
def test_the_pieces_are_the_encoder_s_own_text(options, monkeypatch):
    monkeypatch.setattr(json_text, "_CHARACTERS", 3)
    record = {"reply": 'a"\\\n\0é😀😀z', "empty": "", "inner": {"b": 1.5, "a": None}}
    pieces = list(json_text.pieces(record, encoder := JSONEncoder(**options)))
    assert len(pieces) > 1
    assert "".join(pieces) == encoder.encode(record)
