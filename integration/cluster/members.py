"""Three `belfry serve` processes on loopback, which call each other through proxies that can be cut."""

import asyncio
import itertools
import multiprocessing
import os
import secrets
import shutil
import signal
import subprocess
import sys
import time

import psycopg

NAMES = "abc"
PATIENCE_SECONDS = 120
COMMAND = os.environ.get("BELFRY", "./belfry")


def wait_until(what, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.02)
    return result


class Proxies:
    """One for each caller and callee. A cut holds one direction's bytes back, as lost packets do."""

    def __init__(self, routes):
        self.cuts = {way: multiprocessing.RawValue("b") for way in routes}
        self.process = multiprocessing.Process(target=lambda: asyncio.run(self.serve(routes)), daemon=True)
        self.process.start()

    def cut(self, ways):
        """Cuts exactly these (from, to) pairs."""
        for way, flag in self.cuts.items():
            flag.value = way in ways

    async def serve(self, routes):
        for way, (port, target) in routes.items():
            await asyncio.start_server(lambda *near, way=way, target=target: self.carry(way, near, target), "127.0.0.1", port)
        await asyncio.Event().wait()

    async def carry(self, way, near, target):
        try:
            far = await asyncio.open_connection("127.0.0.1", target)
        except OSError:
            near[1].close()
            return
        await asyncio.gather(self.pump(way, near[0], far[1]), self.pump(way[::-1], far[0], near[1]))

    async def pump(self, way, source, sink):
        try:
            while data := await source.read(1 << 16):
                while self.cuts[way].value:
                    await asyncio.sleep(0.02)
                sink.write(data)
                await sink.drain()
        except OSError:
            pass
        sink.close()


class Member:
    def __init__(self, name, folder, port, settings):
        self.name, self.port, self.settings = name, port, settings
        self.data, self.log = folder / name, folder / f"{name}.log"
        self.process = None

    def start(self):
        options = [word for setting in self.settings for word in ("--set", setting)]
        # A killed server leaves its temporary folder.
        java = f"{os.environ.get('JAVA_OPTS', '')} -Djava.io.tmpdir={self.log.parent}"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [COMMAND, "--data", self.data, "--port", str(self.port), *options, "serve"],
                env=os.environ | {"BELFRY_PASSWORD": "belfry", "BELFRY_BUILD": "never", "JAVA_OPTS": java},
                stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def lose_disk(self):
        self.kill()
        shutil.rmtree(self.data)

    def votes(self):
        """After the loss of its disk it has the data sooner than this, and until then a second fault stops all writes."""
        return " REFILLING " not in (self.data / "cluster" / "member").read_text()

    def revive(self):
        if not self.process:
            self.start()
        elif self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
        else:
            sys.exit(f"member {self.name} has ended by itself; see {self.log}")

    def connect(self):
        return psycopg.connect(
            host="127.0.0.1", port=self.port, user="belfry", password="belfry", autocommit=True, connect_timeout=10
        )

    def ask(self, query):
        """The first value of the answer, or None if there is none just now."""
        try:
            with self.connect() as connection:
                return connection.execute(query).fetchone()[0]
        except psycopg.Error:
            return None


class Cluster:
    """Takes the 12 ports from `first_port` on. Without `proxied`, members call each other directly."""

    def __init__(self, folder, first_port, settings=lambda name: [], proxied=True):
        secret = folder / "secret"
        secret.write_text(secrets.token_hex(32))
        ports = itertools.count(first_port)
        gateways, own = ({name: next(ports) for name in NAMES} for _ in range(2))
        routes = {way: (next(ports), own[way[1]]) for way in itertools.permutations(NAMES, 2) if proxied}
        self.proxies = Proxies(routes)
        self.members = []
        for name in NAMES:
            listed = ",".join(f"{to}=127.0.0.1:{routes.get((name, to), [own[to]])[0]}" for to in NAMES)
            given = [f"belfry.cluster={listed}", f"belfry.node={name}", f"belfry.cluster_secret={secret}"]
            self.members.append(Member(name, folder, gateways[name], [*given, "belfry.console=off", *settings(name)]))

    def __enter__(self):
        self.heal()
        return self

    def __exit__(self, *failure):
        for member in self.members:
            member.kill()
        self.proxies.process.kill()

    def heal(self):
        self.proxies.cut([])
        for member in self.members:
            member.revive()

    def leader(self):
        leading = lambda: [one for one in self.members if one.ask("SELECT NOT pg_is_in_recovery()")]
        return wait_until("a leader", leading)[0]
