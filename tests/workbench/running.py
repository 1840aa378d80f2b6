"""A real server, on a free port of this machine's loopback address."""

import re
import signal
import subprocess
import sys
from base64 import b64encode
from contextlib import contextmanager


@contextmanager
def server(*args, cwd=None, prelude=""):
    """Gives the process and its address. `prelude` is Python that runs before the command."""
    code = f"{prelude}\nimport harmtrace.cli\nharmtrace.cli.main()"
    command = [sys.executable, "-c", code, "serve", "--no-browser", "--port", "0", *map(str, args)]
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = re.search(r":(\d+)/", process.stdout.readline())[1]
            yield process, f"http://127.0.0.1:{port}/"
        finally:
            process.send_signal(signal.SIGINT)


def file(name, content):
    return {
        "name": name,
        "content": b64encode(content.encode() if isinstance(content, str) else content).decode(),
    }
