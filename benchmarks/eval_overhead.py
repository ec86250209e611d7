"""`unseen eval` against an instant endpoint, beside a bare loop over the same SDK.

    python benchmarks/eval_overhead.py

Each side runs as a process of its own, with 64 calls in flight. `unseen eval` also generates the
items, and grades and commits every reply through gRPC to SQLite. Each is run at two sizes, and
the rate comes from the difference, which leaves out start-up.
"""

import asyncio
import json
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from statistics import median

import unseen

IN_FLIGHT = 64
FEW, MANY = 200, 3200
ROUNDS = 3
ITEM = unseen.generate("hanoi", level=7, count=1, seed=0)[0]

BARE_LOOP = """
import asyncio, sys, openai
url, calls, in_flight, prompt = sys.argv[1:]

async def main():
    queue = iter(range(int(calls)))
    async with openai.AsyncOpenAI(base_url=url, api_key="none") as client:
        async def work():
            for _ in queue:
                messages = [{"role": "user", "content": prompt}]
                reply = await client.chat.completions.create(model="m", messages=messages)
                assert reply.choices[0].message.content
        await asyncio.gather(*(work() for _ in range(int(in_flight))))

asyncio.run(main())
"""


def serve(port):
    """The least that speaks HTTP, so that the endpoint is never what is measured."""
    message = {"role": "assistant", "content": unseen.solve(ITEM).text}
    usage = {"prompt_tokens": 300, "completion_tokens": 700, "total_tokens": 1000}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    body = json.dumps({"choices": [choice], "usage": usage})
    head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    response = f"{head}\r\n\r\n{body}".encode()

    async def answer(reader, writer):
        try:
            while True:
                headers = (await reader.readuntil(b"\r\n\r\n")).lower()
                await reader.readexactly(int(headers.split(b"content-length:")[1].split()[0]))
                writer.write(response)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def listen():
        server = await asyncio.start_server(answer, "127.0.0.1", 0, backlog=4 * IN_FLIGHT)
        port.put(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(listen())


def bare(url, calls):
    return ["-c", BARE_LOOP, url, str(calls), str(IN_FLIGHT), ITEM.prompt]


def ours(url, calls):
    flags = f"--model m --base-url {url} --puzzle hanoi:7 --items {calls} --concurrency {IN_FLIGHT}"
    return ["-m", "unseen", "eval", *flags.split()]


def seconds(arguments):
    """(wall, CPU) for one process."""

    def clocks():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_STATE_HOME": folder, "OPENAI_API_KEY": "none"}
        before = clocks()
        command = [sys.executable, *arguments]
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        return [end - start for start, end in zip(before, clocks(), strict=True)]


def rates(side, url):
    few, many = seconds(side(url, FEW)), seconds(side(url, MANY))
    return [(MANY - FEW) / (long - short) for short, long in zip(few, many, strict=True)]


def main():
    port = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=(port,), daemon=True).start()
    url = f"http://127.0.0.1:{port.get()}/v1"
    rounds = [(rates(bare, url), rates(ours, url)) for _ in range(ROUNDS)]
    print("| Calls a second | Bare SDK loop | `unseen eval` | Ratio | Target |")
    print("|---|--:|--:|--:|--:|")
    for clock, name in enumerate(("wall time", "CPU time")):
        loop, run = (median(pair[side][clock] for pair in rounds) for side in (0, 1))
        print(f"| {name} | {loop:,.0f} | {run:,.0f} | {run / loop:.0%} | 80% |")


if __name__ == "__main__":
    main()
