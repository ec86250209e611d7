"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import itertools
import json
import shutil
import subprocess
import time

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
_FLAGS = "--headless --no-sandbox --no-proxy-server --disable-background-networking --disable-gpu"
_PATIENCE_SECONDS = 120


class Browser:
    def __init__(self, folder):
        command = [
            CHROMIUM,
            *_FLAGS.split(),
            "--remote-debugging-pipe",
            f"--user-data-dir={folder}",
        ]
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._numbers, self._unread, self._session = itertools.count(1), b"", {}
        self.complaints = []
        """Scripts' exceptions, and whatever the Content-Security-Policy blocked."""
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in ("Log", "Runtime"):
            self.send(f"{domain}.enable")

    def send(self, method, **params):
        request = {"id": next(self._numbers), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != request["id"]:
            source = message.get("params", {}).get("entry", {}).get("source")
            if source == "security" or message.get("method") == "Runtime.exceptionThrown":
                self.complaints.append(message["params"])
        return message.get("result", {})

    def _receive(self):
        while b"\0" not in self._unread:
            data = self._process.stdout.read1()
            assert data, "Chromium has ended"
            self._unread += data
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def value(self, expression):
        found = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        return found.get("result", {}).get("value")

    def until(self, condition):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self.value(f"document.readyState == 'complete' && Boolean({condition})"):
            assert time.monotonic() < deadline, (condition, self.value("document.body.innerText"))
            time.sleep(0.1)

    def open(self, url):
        self.value("window.left = true")
        self.send("Page.navigate", url=url)
        self.until("!window.left")

    def resize(self, width, height=900):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)

    def close(self):
        # It ends when its pipe closes.
        self._process.communicate(timeout=_PATIENCE_SECONDS)
