"""Three nodes and one NATS server, each killed in turn while all three send on a retained channel.

Usage: relay_kills.py ROUNDS, from a checkout that is built. At the end each node's channel must
hold every notification of all three, once, and in each sender's order.
"""

import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from servers import Belfry, wait_until

NODES = 3
BATCH = 50
# Sent by all nodes together between two kills, and while one is down.
STRIDE = 6_000


class Nats:
    def __init__(self, folder):
        self.folder = folder
        self.port = -1
        self.process = None

    def start(self):
        log = self.folder / "nats.log"
        with log.open("w") as out:
            self.process = subprocess.Popen(
                ["nats-server", "-js", "-sd", self.folder, "-a", "127.0.0.1", "-p", str(self.port)],
                stderr=out,
            )
        wait_until("NATS", lambda: "Server is ready" in log.read_text())
        self.port = int(re.search(r"client connections on [\d.]+:(\d+)", log.read_text())[1])

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


class Producer(threading.Thread):
    """A row commits with each batch, and so tells whether one in doubt was sent."""

    def __init__(self, number, node):
        super().__init__(daemon=True)
        self.number, self.node, self.sent, self.stopping = number, node, 0, False

    def run(self):
        self.node.across_outages(self.produce)

    def produce(self, connection):
        (self.sent,) = connection.execute("SELECT sent FROM progress").fetchone()
        while not self.stopping:
            last = self.sent + BATCH
            connection.execute(
                f"UPDATE progress SET sent = {last};"
                f"SELECT pg_notify('events', '{self.number} ' || i)"
                f" FROM generate_series({self.sent + 1}, {last}) i"
            )
            self.sent = last
            time.sleep(0.01)


def last_position(connection):
    return connection.execute("SELECT belfry_last_position('events')").fetchone()[0]


def verify(node, sent):
    seen = [0] * NODES

    def check(notification):
        position, sender, number = map(int, notification.payload.split())
        seen[sender] += 1
        if number != seen[sender]:
            sys.exit(f"position {position} is number {number} of node {sender}, not {seen[sender]}")

    with node.connect() as connection:
        connection.add_notify_handler(check)
        connection.execute("LISTEN events FROM 0")
        wait_until("the replay", lambda: last_position(connection) and sum(seen) >= sum(sent))
        if seen != sent or last_position(connection) != sum(sent):
            sys.exit(f"a node has {seen} of {sent}, up to position {last_position(connection)}")


def run(nats, nodes, rounds):
    for node in nodes:
        node.start()
        with node.connect() as connection:
            connection.execute("CREATE CHANNEL events; CREATE TABLE progress (sent int8)")
            connection.execute("INSERT INTO progress VALUES (0)")
    producers = [Producer(number, node) for number, node in enumerate(nodes)]
    for producer in producers:
        producer.start()

    def let_them_send():
        goal = sum(producer.sent for producer in producers) + STRIDE
        wait_until("the producers", lambda: sum(producer.sent for producer in producers) >= goal)

    for victim in [*nodes, nats] * rounds:
        let_them_send()
        victim.kill()
        let_them_send()
        victim.start()
    let_them_send()
    for producer in producers:
        producer.stopping = True
    for producer in producers:
        producer.join()
    sent = [producer.sent for producer in producers]
    for node in nodes:
        verify(node, sent)
    return sum(sent)


def main():
    rounds = int(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        nats = Nats(Path(scratch))
        nodes = []
        try:
            nats.start()
            relay = f"belfry.relay=nats://127.0.0.1:{nats.port}"
            nodes = [Belfry(Path(scratch, str(i)), relay, "belfry.console=off") for i in range(NODES)]
            total = run(nats, nodes, rounds)
        finally:
            for server in [*nodes, nats]:
                server.kill()
    print(
        f"{total:,} notifications reached all {NODES} nodes once each and in their senders' order,"
        f" through {rounds} kills of each node and of NATS"
    )


if __name__ == "__main__":
    main()
