import json

import pytest

from tests.support.service import cli


@pytest.fixture
def audit(tmp_path):
    """Runs `unseen audit` on a bundle's lines, checks its exit status, and gives its output."""

    def run(lines, status, *options):
        (tmp_path / "bundle").write_text("\n".join(map(json.dumps, lines)))
        return cli("audit", tmp_path / "bundle", *options, status=status).output

    return run
