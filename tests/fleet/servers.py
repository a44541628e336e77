"""Real NATS servers on loopback, and a wire to them that can be cut."""

import asyncio
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import nats

PROGRAM = shutil.which("nats-server", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return answer


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


class Server:
    def __init__(self, folder, settings="", jetstream=True):
        self.folder, self.port = Path(folder), -1  # any that is free
        self.store, self._log = self.folder / "store", self.folder / "log"
        self._settings = settings + (f'\njetstream {{store_dir: "{self.store}"}}' * jetstream)
        self.folder.mkdir()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def url(self):
        return f"nats://127.0.0.1:{self.port}"

    def start(self):
        conf = self.folder / "conf"
        conf.write_text(f"host: 127.0.0.1\nport: {self.port}\n{self._settings}\n")
        with self._log.open("w") as log:
            self._process = subprocess.Popen([PROGRAM, "-c", conf], stderr=log)
        until(lambda: "Server is ready" in self.log() or self._process.poll() is not None)
        assert self._process.poll() is None, self.log()
        self.port = int(self.log().split("client connections on 127.0.0.1:")[1].split()[0])
        return self

    def kill(self):
        self._process.kill()
        self._process.wait()

    def log(self):
        return self._log.read_text()

    def stored(self):
        """Every byte on its disk."""
        return b"".join(file.read_bytes() for file in self.store.rglob("*") if file.is_file())

    def administer(self, work):
        """Runs `work(jetstream)`, as someone with the server's own tools might."""

        async def connected():
            async with await nats.connect(self.url, allow_reconnect=False) as client:
                return await work(client.jetstream())

        return asyncio.run(connected())


def cluster(folder):
    """Three servers, not yet started."""
    ports = free_ports(3)
    routes = ", ".join(f'"nats://127.0.0.1:{port}"' for port in ports)
    section = 'server_name: s{0}\ncluster {{name: site, listen: "127.0.0.1:{0}", routes: [{1}]}}'
    return [Server(Path(folder, f"s{port}"), section.format(port, routes)) for port in ports]


class Wire:
    """Carries a terminal's connections to a server, and drops them while it is cut."""

    def __init__(self, server):
        self.server, self._cut, self._ends = server, False, []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"nats://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._ends.append(self._listener)
        self.cut()

    def cut(self):
        self._cut = True
        while self._ends:
            _hang_up(self._ends.pop())

    def mend(self):
        self._cut = False

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                try:
                    far = socket.create_connection(("127.0.0.1", self.server.port))
                except OSError:
                    near.close()
                    continue
                self._ends += [near, far]
                if self._cut:
                    self.cut()
                    continue
                for ends in (near, far), (far, near):
                    threading.Thread(target=_carry, args=ends, daemon=True).start()


def _carry(source, target):
    with suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            target.sendall(data)
    _hang_up(target)


def _hang_up(end):
    with suppress(OSError), end:
        end.shutdown(socket.SHUT_RDWR)
