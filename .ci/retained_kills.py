"""Exactly-once delivery of a retained channel to a stock client, under SIGKILL of both ends.

Usage: retained_kills.py NOTIFICATIONS CONSUMER_KILLS SERVER_KILLS, from a checkout that is built.

The consumer's only state is a file of the payloads that it has received. It resumes from the last
whole line, and drops nothing itself, so any gap or repeat is in that file at the end.
"""

import multiprocessing
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg

PRODUCERS = 2
BATCH = 100
PATIENCE_SECONDS = 300
SEED = 9

# Without locks, which a killed process could leave held. Each has one writer.
port = multiprocessing.RawValue("i")
received = multiprocessing.RawValue("q")
allowed = multiprocessing.RawValue("q")


def connect():
    while (serving := port.value) == 0:
        time.sleep(0.01)
    return psycopg.connect(
        host="127.0.0.1", port=serving, user="belfry", password="belfry", autocommit=True
    )


def across_outages(work, *arguments):
    """Runs work on new connections until it returns. Any error but a lost server is fatal."""
    while True:
        try:
            with connect() as connection:
                return work(connection, *arguments)
        except psycopg.OperationalError as error:
            if error.sqlstate is not None:
                raise
            time.sleep(0.05)


def produce(connection, producer, count):
    """A row commits with each batch, and so tells whether one in doubt was sent."""
    connection.execute(f"SET synchronous_commit = {'on' if producer == 0 else 'off'}")
    (sent,) = connection.execute("SELECT sent FROM progress WHERE id = %s", [producer]).fetchone()
    while sent < count:
        while sent * PRODUCERS > allowed.value:
            time.sleep(0.002)
        last = min(sent + BATCH, count)
        connection.execute(
            f"UPDATE progress SET sent = {last} WHERE id = {producer};"
            f"SELECT pg_notify('events', '{producer} ' || i)"
            f" FROM generate_series({sent + 1}, {last}) i"
        )
        sent = last


def consume(connection, path):
    with open(path, "r+b", buffering=0) as out:
        start = out.seek(max(0, path.stat().st_size - 200))
        lines, newline, _torn = out.read().rpartition(b"\n")
        out.seek(out.truncate(start + len(lines) + len(newline)))
        position = int(lines.rpartition(b"\n")[2].split()[0]) if lines else 0

        def record(notification):
            out.write(notification.payload.encode() + b"\n")
            received.value = int(notification.payload.split()[0])

        # psycopg gives what arrives with a statement's reply to handlers, and the rest to notifies().
        connection.add_notify_handler(record)
        connection.execute(f"LISTEN events FROM {position}")
        connection.remove_notify_handler(record)
        for notification in connection.notifies():
            record(notification)


def start_client(work, *arguments):
    process = multiprocessing.get_context("fork").Process(
        target=across_outages, args=(work, *arguments), daemon=True
    )
    process.start()
    return process


def wait_until(what, condition, clients=()):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline or any(client.exitcode for client in clients):
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.001)


class Server:
    def __init__(self, scratch):
        self.scratch = scratch
        self.process = None

    def start(self):
        log = self.scratch / "log"
        with log.open("w") as out:
            self.process = subprocess.Popen(
                ["./belfry", "--data", self.scratch / "data", "--port", "0"]
                # A small log, so that kills also meet checkpoints.
                + ["--console-port", "0", "--set", "belfry.max_log_size=1MB", "serve"],
                env=os.environ | {"BELFRY_PASSWORD": "belfry", "BELFRY_BUILD": "never"},
                stdout=out,
                stderr=out,
            )
        wait_until(
            "the server",
            lambda: "Belfry is serving" in log.read_text() or self.process.poll() is not None,
        )
        if self.process.poll() is not None:
            sys.exit(log.read_text())
        port.value = int(re.search(r"PostgreSQL clients on .*, port (\d+)", log.read_text())[1])

    def kill(self):
        port.value = 0
        if self.process:
            self.process.kill()
            self.process.wait()


def verify(path, total):
    seen = [0] * PRODUCERS
    with path.open() as lines:
        for expected, line in enumerate(lines, 1):
            position, producer, number = map(int, line.split())
            seen[producer] += 1
            if (position, number) != (expected, seen[producer]):
                sys.exit(f"line {expected} is {line.strip()!r}: a gap, a repeat or disorder")
    with connect() as connection:
        (last,) = connection.execute("SELECT belfry_last_position('events')").fetchone()
    if seen != [total // PRODUCERS] * PRODUCERS or last != total:
        sys.exit(f"received {seen} of {total}, and the channel ends at {last}")


def run(server, path, total, victims):
    chance = random.Random(SEED)
    chance.shuffle(victims)
    stride = total // (len(victims) + 2)
    with connect() as connection:
        connection.execute("CREATE CHANNEL events; CREATE TABLE progress (id int PRIMARY KEY, sent int8)")
        connection.execute(f"INSERT INTO progress SELECT i, 0 FROM generate_series(0, {PRODUCERS - 1}) i")
    producers = [start_client(produce, each, total // PRODUCERS) for each in range(PRODUCERS)]
    consumer = start_client(consume, path)
    for turn, victim in enumerate(victims):
        # The producers may run a little ahead, so that each kill meets both ends at work.
        due = turn * stride + chance.randrange(stride // 2, stride)
        allowed.value = due + stride // 2
        wait_until(f"position {due}", lambda: received.value >= due, [consumer, *producers])
        if victim == "server":
            server.kill()
            server.start()
        else:
            consumer.kill()
            consumer.join()
            consumer = start_client(consume, path)
    allowed.value = total
    wait_until("the end", lambda: received.value >= total, [consumer, *producers])
    verify(path, total)


def main():
    total, consumer_kills, server_kills = map(int, sys.argv[1:])
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(Path(scratch))
        path = Path(scratch, "received")
        path.touch()
        try:
            server.start()
            run(server, path, total, ["consumer"] * consumer_kills + ["server"] * server_kills)
        finally:
            server.kill()
    print(
        f"{total:,} notifications arrived once each and in order, through {consumer_kills} kills of"
        f" the consumer and {server_kills} of the server, in {time.monotonic() - began:.0f} s"
    )


if __name__ == "__main__":
    main()
