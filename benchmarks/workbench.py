"""The workbench under a class of people who all type at once, on this machine's loopback address.

    python -m benchmarks.workbench [PEOPLE] [SECONDS]

Each has a different standard of 32 bars open, and types its last eight bars again and again, at three keys a
second on average. As in the page, a key that comes during a request waits for it. The time counts from the
key to the answer that shows it.
"""

import asyncio
import json
import re
import sys
import time
from itertools import cycle
from random import Random
from statistics import quantiles

from benchmarks.common import corpus, cpu_name, serving
from harmtrace.cores import job_count
from harmtrace.formats.text.writer import write_chart

KEYS_A_SECOND = 3


async def typist(port: int, chart: str, seconds: float, random: Random) -> list[float]:
    """Gives the wait for each key. It speaks HTTP itself, as a client library would take much of a core."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    kept = len("".join(chart.splitlines(keepends=True)[:-2]))
    lengths, shown, waits = cycle(range(kept, len(chart))), "", list[float]()
    key, end = time.perf_counter() + random.random(), time.perf_counter() + seconds
    while key < end:
        await asyncio.sleep(key - time.perf_counter())
        typed: list[float] = []
        while not typed or key <= time.perf_counter():
            typed.append(key)
            key, length = key + random.uniform(0.3, 1.7) / KEYS_A_SECOND, next(lengths)
        body = json.dumps({"source": chart[:length], "shown": shown}).encode()
        head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        writer.write(f"POST /workbench/sheet HTTP/1.1\r\n{head}\r\n\r\n".encode() + body)
        [size] = re.findall(rb"(?s)^HTTP/1.1 200.*content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
        if sheet := json.loads(await reader.readexactly(int(size)))["sheet"]:
            shown = sheet["digest"]
        waits += [time.perf_counter() - each for each in typed]
    writer.close()
    return waits


async def typing(port: int, charts: list[str], seconds: float) -> str:
    waits = await asyncio.gather(*(typist(port, chart, seconds, Random(chart)) for chart in charts))
    cuts = quantiles([1000 * wait for each in waits for wait in each], n=20)
    return f"{len(charts)} typing: median {cuts[9]:.0f} ms, 95th percentile {cuts[18]:.0f} ms"


def main(people: int = 30, seconds: int = 30) -> None:
    standards = (song for song in corpus("jazz") if song.extra["source"] == "ireal-jazz1460")
    songs = Random(0).sample([song for song in standards if len(song.bar_starts()) == 32], people)
    with serving() as port:
        print(f"{cpu_name()}, {job_count(None)} cores, which the typists share with the server")
        for count, length in ((1, 10), (people, seconds)):
            print(asyncio.run(typing(port, list(map(write_chart, songs[:count])), length)), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
