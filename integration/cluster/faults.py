#!/usr/bin/python3
"""Kills, pauses and partitions three members under load, and then checks all that clients saw.

From a checkout that is built: integration/cluster/faults.py [ROUNDS] [--seed N] [--port FIRST]
"""

import argparse
import collections
import pathlib
import random
import shutil
import statistics
import sys
import tempfile
import time

import history
from clients import BATCH_ROWS, SCHEMA, Clients
from members import NAMES, Cluster, wait_until

TABLES = """SELECT concat_ws(' ',
    (SELECT md5(string_agg(r::text, '' ORDER BY register)) FROM registers r),
    (SELECT md5(string_agg(l::text, '' ORDER BY serial)) FROM ledger l),
    (SELECT md5(string_agg(l::text, '' ORDER BY batch, n)) FROM loaded l))"""


def both_ways(one, others):
    return [way for other in others for way in ((one.name, other.name), (other.name, one.name))]


# Each takes the cluster, the leader and the followers, and is true if a majority is left that can write.
FAULTS = {
    "kill the leader": (lambda cluster, leader, rest: leader.kill(), True),
    "cut the leader off": (lambda cluster, leader, rest: cluster.proxies.cut(both_ways(leader, rest)), True),
    "pause the leader": (lambda cluster, leader, rest: leader.pause(), True),
    "kill a follower": (lambda cluster, leader, rest: rest[0].kill(), True),
    "pause a follower": (lambda cluster, leader, rest: rest[0].pause(), True),
    "cut a follower off": (lambda cluster, leader, rest: cluster.proxies.cut(both_ways(rest[0], [leader, rest[1]])), True),
    "cut the leader from one": (lambda cluster, leader, rest: cluster.proxies.cut(both_ways(leader, rest[:1])), True),
    "deafen the leader": (lambda cluster, leader, rest: cluster.proxies.cut([(one.name, leader.name) for one in rest]), True),
    "lose a follower's disk": (lambda cluster, leader, rest: rest[0].lose_disk(), True),
    "pause both followers": (lambda cluster, leader, rest: [one.pause() for one in rest], False),
    "kill all": (lambda cluster, leader, rest: [one.kill() for one in cluster.members], False),
}


def settings_of(name):
    """A small log, so that members need copies, and small transactions, so that they spill."""
    index = "memory" if name == NAMES[-1] else "nbtree"
    return ["belfry.cluster_log_size=2MB", "belfry.transaction_memory=4MB", f"belfry.index={index}"]


def await_write(clients):
    """Returns how long it took until a write that began after now was acknowledged."""
    now = time.monotonic()
    wait_until("a write", lambda: clients.faults or clients.last_acknowledged.began > now)
    return clients.last_acknowledged.ended - now


def await_all_caught_up(cluster, clients):
    await_write(clients)
    query = f"SELECT count(*) FROM ledger WHERE id = {clients.last_acknowledged.id}"
    for member in cluster.members:
        wait_until(f"member {member.name} to catch up", lambda: clients.faults or member.ask(query))
        wait_until(f"member {member.name} to vote again", member.votes)


def torment(cluster, clients, rounds, deadline, dice):
    """Returns the times to the first write, by fault. The first rounds take each fault once."""
    times = collections.defaultdict(list)
    names = [*FAULTS, *dice.choices([*FAULTS, *list(FAULTS)[:3] * 2], k=rounds)][:rounds]
    for round, name in enumerate(names, 1):
        await_all_caught_up(cluster, clients)
        if clients.faults or time.monotonic() > deadline:
            break
        leader = cluster.leader()
        inflict, leaves_majority = FAULTS[name]
        inflict(cluster, leader, dice.sample([one for one in cluster.members if one is not leader], 2))
        if leaves_majority:
            times[name].append(await_write(clients))
        time.sleep(dice.uniform(0, 2.5))
        cluster.heal()
        print(f"round {round}: {name}" + (f", first write after {times[name][-1]:.2f} s" if leaves_majority else ""), flush=True)
    return times


def final_faults(cluster, clients):
    clients.stop_writing()
    with cluster.leader().connect() as leader:
        leader.execute("UPDATE registers SET id = id")  # comes after whatever was in doubt
        ledger = [id for id, in leader.execute("SELECT id FROM ledger")]
        batches = leader.execute("SELECT batch, count(*) FROM loaded GROUP BY batch").fetchall()
        tables = leader.execute(TABLES).fetchone()[0]
    for member in cluster.members:
        wait_until(f"member {member.name} to have the leader's tables", lambda: member.ask(TABLES) == tables)
    wait_until("the consumer to get everything", lambda: len(clients.consumed) >= len(ledger))
    clients.stop_listening()
    yield from clients.faults
    for member in cluster.members:
        if "Ratis has stopped" in "".join(line for line in member.log.open() if " error: " in line):
            yield f"Ratis stopped on member {member.name}; see {member.log}"
    if sorted(ledger) != sorted(clients.consumed):
        yield "the retained channel and the ledger differ"
    last_load = max((batch for batch, outcome in clients.loads.items() if outcome == "acknowledged"), default=0)
    if last_load and not (len(batches) == 1 and batches[0][0] >= last_load and batches[0][1] == BATCH_ROWS):
        yield f"batch {last_load} was acknowledged, and the table has {batches}"
    yield from history.anomalies(clients.consumed, clients.writes, clients.reads, clients.heard)


def summarise(cluster, clients, times):
    outcomes = collections.Counter(write.outcome for write in clients.writes.values())
    copies = sum(member.log.read_text().count("gets a copy") for member in cluster.members)
    print(f"writes: {dict(outcomes)}; {len(clients.reads)} reads; {len(clients.loads)} loads; {copies} copies;",
          f"{sum(map(len, clients.heard))} notifications heard")
    for name, seconds in times.items():
        print(f"{name}: {len(seconds)} times; first write after {statistics.median(seconds):.2f} s, at most {max(seconds):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int, nargs="?", default=200)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    parser.add_argument("--port", type=int, default=16020, help="the first of 12 ports")
    parser.add_argument("--pause", type=float, default=0.02, help="the seconds between a client's requests")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="begins no round after this time")
    options = parser.parse_args()
    deadline = time.monotonic() + options.seconds
    history.check_the_checker()
    folder = pathlib.Path(tempfile.mkdtemp(prefix="belfry-faults-"))
    print(f"seed {options.seed}; data and logs stay in {folder} unless all is well", flush=True)
    with Cluster(folder, options.port, settings_of) as cluster:
        with cluster.leader().connect() as leader:
            leader.execute(SCHEMA)
        for member in cluster.members:
            wait_until("the schema", lambda: member.ask("SELECT count(*) FROM registers"))
        clients = Clients(cluster.members, options.pause)
        times = torment(cluster, clients, options.rounds, deadline, random.Random(options.seed))
        await_all_caught_up(cluster, clients)
        faults = list(final_faults(cluster, clients))
        summarise(cluster, clients, times)
    if faults:
        sys.exit("\n".join(faults[:20]))
    shutil.rmtree(folder)
    print("no anomaly, and all three members have equal tables")


if __name__ == "__main__":
    main()
