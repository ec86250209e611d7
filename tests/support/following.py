"""Follow a page of the manual as a reader would, and check the output that it shows.

`sh` blocks run in one shell and `python` blocks in one interpreter, in the page's order. A `text`
block that comes next is what that block printed: its standard output, with or without its standard
error. There `...` stands for lines left out, or for part of a line. Ids, hashes and times may
differ, and an id on the page is replaced by the real one in later blocks.
The page may wrap a long line.

The paragraph before a block can say that it is to be treated otherwise:

    Save this as `study.toml`:          writes the file
    Add this to `study.toml`:           appends to it
    <!-- not run: needs a model -->     skips it
    <!-- fails -->                      expects an error
"""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.pages import read

FENCED = re.compile(r"(.*?)^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SAVED = re.compile(r"\b(?:(save)\b[^.:`]*\bas|add\b[^.:`]*\bto)\s+`([\w/.-]*\.\w+)`", re.IGNORECASE)
NAMES = r"\b(?=[0-9a-f]*\d)[0-9a-f]{12,}\b|\bunseen_[\w-]{43}"
TIMES = r"\d{4}-\d\d-\d\d(?:[ T][\d:.]+Z?)?|\b\d[\d,.]* ?(?:s|ms|µs)\b"
LOOSE = re.compile(rf"({NAMES})|({TIMES})|(\.\.\.)|( +)")

# Each reads the path of a block, runs it with its output in files beside it, and prints a line.
BASH = """set -e -o pipefail
while read -r _block; do
  if [[ $_block = *fails ]]; then
    if source "$_block" >"$_block.out" 2>"$_block.err" </dev/null; then exit 1; fi
  else
    source "$_block" >"$_block.out" 2>"$_block.err" </dev/null
  fi
  echo
done"""
PYTHON = """import os, sys
def main(names, done):
    for block in map(str.strip, sys.stdin):
        for stream, ending in [(1, ".out"), (2, ".err")]:
            os.dup2(os.open(block + ending, os.O_WRONLY | os.O_CREAT), stream)
        exec(compile(open(block, "rb").read(), block, "exec"), names)
        os.write(done, b"\\n")
main(globals(), os.dup(1))"""
RUNNERS = {"sh": ["bash", "-c", BASH], "python": [sys.executable, "-u", "-c", PYTHON]}


def follow(page, folder, replace=None, env=None):
    """Follow a page under docs/ in `folder`, and return what each block printed."""
    return follow_text(read(page, replace), folder, env)


def follow_text(text, folder, env=None):
    printed, real, last = [], {}, None
    with contextlib.closing(Terminal(folder, env or {})) as terminal:
        for prose, language, body in FENCED.findall(text):
            paragraph = prose.strip().rpartition("\n\n")[2]
            body = re.sub(NAMES, lambda name: real.get(name[0], name[0]), body)
            ran, last = last, None
            if "<!-- not run" in paragraph:
                continue
            if saved := SAVED.search(paragraph):
                path = folder / saved[2]
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("w" if saved[1] else "a", encoding="utf-8") as file:
                    file.write(body + "\n")
            elif language in RUNNERS:
                last = terminal.run(language, body, "<!-- fails" in paragraph)
                printed.append(last[0])
            elif language == "text" and ran:
                real.update(_real_names(body, *ran))
    return printed


def _real_names(shown, out, err):
    """Check that `shown` was printed, and pair each of its ids with the one that really was."""
    names = []

    def loosened(part):
        if part[1]:
            names.append(part[1])
            return rf"([\w-]{{{len(part[1])}}})"
        return rf"(?:{TIMES})" if part[2] else ".*" if part[3] else " +"

    pattern = ""
    for line in shown.strip("\n").splitlines():
        if line.strip() == "...":
            pattern += r"(?:.*\n)*?"
            continue
        line, start = line.rstrip(), 0
        for part in LOOSE.finditer(line):
            pattern += re.escape(line[start : part.start()]) + loosened(part)
            start = part.end()
        pattern += re.escape(line[start:]) + (r"(?: *\n| )" if len(line) > 80 else r" *\n")
    for output in (out, err + out, out + err):
        if match := re.fullmatch(pattern, output.strip("\n") + "\n"):
            return dict(zip(names, match.groups(), strict=True))
    raise AssertionError(f"The page shows:\n{shown}\nStandard output:\n{out}\nErrors:\n{err}")


class Terminal:
    """A shell and an interpreter that keep their state. Closing ends all that they started."""

    def __init__(self, folder, env):
        path = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])
        self.options = {"cwd": folder, "env": os.environ | {"PATH": path} | env}
        self.scratch = tempfile.TemporaryDirectory()
        self.runners, self.count = {}, 0

    def run(self, language, code, fails):
        if language not in self.runners:
            self.runners[language] = subprocess.Popen(
                RUNNERS[language],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
                **self.options,
            )
        runner = self.runners[language]
        self.count += 1
        block = Path(self.scratch.name, f"{self.count}{'fails' * fails}")
        block.write_text(code, encoding="utf-8")
        runner.stdin.write(f"{block}\n".encode())
        finished = runner.stdout.readline()
        out, err = (block.with_suffix(it).read_text("utf-8") for it in (".out", ".err"))
        assert finished, f"{'No error from' if fails else 'Failed'}:\n{code}\n{out}\n{err}"
        return out, err

    def close(self):
        for runner in self.runners.values():
            with runner, contextlib.suppress(ProcessLookupError):
                os.killpg(runner.pid, signal.SIGKILL)
        self.scratch.cleanup()
