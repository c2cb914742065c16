"""Exactly-once delivery of a retained channel to a stock client, under SIGKILL of both ends.

Usage: retained_kills.py NOTIFICATIONS CONSUMER_KILLS SERVER_KILLS, from a checkout that is built.

The consumer's only state is a file of the payloads that it has received. It resumes from the last
whole line, and drops nothing itself, so any gap or repeat is in that file at the end.
"""

import multiprocessing
import random
import sys
import tempfile
import time
from pathlib import Path

from servers import Belfry, wait_until

PRODUCERS = 2
BATCH = 100
SEED = 9

# Without locks, which a killed process could leave held. Each has one writer.
received = multiprocessing.RawValue("q")
allowed = multiprocessing.RawValue("q")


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


def start_client(server, work, *arguments):
    process = multiprocessing.get_context("fork").Process(
        target=server.across_outages, args=(work, *arguments), daemon=True
    )
    process.start()
    return process


def verify(server, path, total):
    seen = [0] * PRODUCERS
    with path.open() as lines:
        for expected, line in enumerate(lines, 1):
            position, producer, number = map(int, line.split())
            seen[producer] += 1
            if (position, number) != (expected, seen[producer]):
                sys.exit(f"line {expected} is {line.strip()!r}: a gap, a repeat or disorder")
    with server.connect() as connection:
        (last,) = connection.execute("SELECT belfry_last_position('events')").fetchone()
    if seen != [total // PRODUCERS] * PRODUCERS or last != total:
        sys.exit(f"received {seen} of {total}, and the channel ends at {last}")


def run(server, path, total, victims):
    chance = random.Random(SEED)
    chance.shuffle(victims)
    stride = total // (len(victims) + 2)
    with server.connect() as connection:
        connection.execute("CREATE CHANNEL events; CREATE TABLE progress (id int PRIMARY KEY, sent int8)")
        connection.execute(f"INSERT INTO progress SELECT i, 0 FROM generate_series(0, {PRODUCERS - 1}) i")
    producers = [start_client(server, produce, each, total // PRODUCERS) for each in range(PRODUCERS)]
    consumer = start_client(server, consume, path)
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
            consumer = start_client(server, consume, path)
    allowed.value = total
    wait_until("the end", lambda: received.value >= total, [consumer, *producers])
    verify(server, path, total)


def main():
    total, consumer_kills, server_kills = map(int, sys.argv[1:])
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        # A small log, so that kills also meet checkpoints.
        server = Belfry(Path(scratch), "belfry.max_log_size=1MB")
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
