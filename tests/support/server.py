"""`unseen serve` as a process of its own, for tests that kill it or need its flags.

with Server(tmp_path / "unseen.db") as server:
    ...  # connect to server.address; server.kill() and server.start() keep the address
"""

import itertools
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

_PATIENCE_SECONDS = 120
# Below the ports that the system hands out, and apart from those of tests that run beside these.
_PORTS = itertools.count(10_000 + os.getpid() % 200 * 100)


def free_port():
    """A port that stays free until its server starts."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port := next(_PORTS)))
            return port


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def self_signed(folder):
    """Make a certificate for 127.0.0.1, and return its path and its key's."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost"
    names = "subjectAltName=DNS:localhost,IP:127.0.0.1"
    command = [*request.split(), "-addext", names, "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


class Server:
    def __init__(self, db, *flags):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.process = None
        self._arguments = ["--listen", self.address, "--db", *map(str, (db, *flags))]
        self._log = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115

    @property
    def log(self):
        """All that it has printed, over every start."""
        with open(self._log.name, encoding="utf-8") as file:
            return file.read()

    def start(self):
        command = [sys.executable, "-m", "unseen", "serve", *self._arguments]
        self.process = subprocess.Popen(command, stdout=self._log, stderr=subprocess.STDOUT)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            if listens(self.port):
                return
            time.sleep(0.05)
        self.kill()
        raise AssertionError(f"the server didn't start:\n{self.log}")

    def stop(self):
        """Ask it to shut down, and return its exit status."""
        self.process.terminate()
        return self.process.wait(_PATIENCE_SECONDS)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()
        self._log.close()
