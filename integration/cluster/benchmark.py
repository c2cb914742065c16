#!/usr/bin/python3
"""Measures commits that insert a row and notify, from 16 writers, on three members and on PostgreSQL
with two standbys and a quorum of one. Each runs while the other is idle, in turns.

From a checkout that is built, with PostgreSQL's programs in PG_BIN: integration/cluster/benchmark.py
"""

import argparse
import contextlib
import os
import pathlib
import shutil
import statistics
import subprocess
import tempfile

import psycopg

from members import Cluster, wait_until

POSTGRES = "integration/tools/postgres"
REPLICATION = "wal_level = replica\nmax_wal_senders = 4\nshared_buffers = 512MB\n"

# Six servers share the machine, and a stall of it should not end the run with an election.
PATIENT = ["belfry.cluster_timeout=10s"]


@contextlib.contextmanager
def postgres_with_standbys(folder, port):
    folders = [folder / name for name in ("primary", "standby1", "standby2")]
    control = lambda *words: subprocess.run([POSTGRES, *map(str, words)], check=True, stdout=subprocess.DEVNULL)
    control("start", folders[0], port)
    control("stop", folders[0])
    with (folders[0] / "postgresql.conf").open("a") as settings:
        settings.write(REPLICATION + "synchronous_standby_names = 'ANY 1 (*)'\n")
    control("start", folders[0], port)  # A standby needs a checkpoint that was made at this wal_level.
    control("stop", folders[0])
    for standby in folders[1:]:
        subprocess.run(["cp", "-a", folders[0], standby], check=True)
        (standby / "standby.signal").touch()
        with (standby / "postgresql.conf").open("a") as settings:
            settings.write(f"primary_conninfo = 'host=127.0.0.1 port={port} user=belfry password=belfry'\n")
    with contextlib.ExitStack() as running:
        for offset, data in enumerate(folders):
            control("start", data, port + offset)
            running.callback(control, "stop", data)
        with psycopg.connect(host="127.0.0.1", port=port, user="belfry", password="belfry", autocommit=True) as primary:
            quorum = "SELECT count(*) = 2 FROM pg_stat_replication WHERE sync_state = 'quorum'"
            wait_until("both standbys", lambda: primary.execute(quorum).fetchone()[0])
        yield port


def commits_per_second(port, warmup, seconds):
    printed = subprocess.check_output(
        ["java", "-cp", "platform-launcher/target/home/bundles/postgresql.jar", "integration/tools/WireBench.java",
         "--port", str(port), "--warmup", str(warmup), "--seconds", str(seconds), "write-notify"], text=True)
    return float(printed.split()[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--warmup", type=float, default=25, help="Belfry's seconds before the first round")
    parser.add_argument("--port", type=int, default=16060, help="the first of 9 ports")
    options = parser.parse_args()
    os.environ["PGPASSWORD"] = "belfry"
    folder = pathlib.Path(tempfile.mkdtemp(prefix="belfry-benchmark-"))
    folder.chmod(0o755)
    rates = {"belfry": [], "postgres": []}
    try:
        with Cluster(folder, options.port + 3, lambda name: PATIENT, proxied=False) as cluster, postgres_with_standbys(folder, options.port) as peer:
            for round in range(options.rounds):
                warmup = 3 if round else options.warmup
                rates["belfry"].append(commits_per_second(cluster.leader().port, warmup, options.seconds))
                rates["postgres"].append(commits_per_second(peer, 3, options.seconds))
    finally:
        shutil.rmtree(folder)
    for name, each in rates.items():
        print(f"{name:9}{statistics.median(each):8.0f} commits/s ({min(each):.0f} to {max(each):.0f})")
    print(f"ratio    {statistics.median(rates['belfry']) / statistics.median(rates['postgres']):8.2f} (the target is 2)")


if __name__ == "__main__":
    main()
