"""`unseen eval`, run as a user runs it."""

import json
import shlex
from collections import Counter

from tests.support.service import cli


class Evals:
    """Runs `unseen eval` in this process against one service, given as `--db` or `--server`."""

    def __init__(self, *service):
        self.service = list(map(str, service))

    def arguments(self, flags):
        return ["eval", *shlex.split(flags), *self.service]

    def run(self, flags, status=0):
        return cli(*self.arguments(flags), status=status)

    def summary(self, flags, status=0):
        return json.loads(self.run(f"{flags} --json", status).stdout)


def outcomes(summary):
    return dict(sum((Counter(point["outcomes"]) for point in summary["points"]), Counter()))
