"""Checks what clients saw against the one order of commits that a retained channel gives."""

from dataclasses import dataclass, field
from itertools import accumulate
from bisect import bisect_left

REGISTERS = 16


@dataclass
class Write:
    """A serializable transaction that reads some registers, and sets one to its own id."""

    id: int
    began: float
    register: int
    saw: dict = field(default_factory=dict)
    outcome: str = "refused"  # or "in doubt", or "acknowledged"
    ended: float = float("inf")


@dataclass
class Read:
    """All the registers, as a member that called itself the leader gave them."""

    began: float
    ended: float
    saw: tuple


def anomalies(order, writes, reads, heard):
    """`order` has the ids of the writes that committed. `heard` has those that each listener got."""
    place = {id: at for at, id in enumerate(order)}
    if len(place) < len(order):
        yield "a commit was applied twice"
    for write in writes.values():
        if write.outcome == "acknowledged" and write.id not in place:
            yield f"acknowledged commit {write.id} was lost"
        elif write.outcome == "refused" and write.id in place:
            yield f"commit {write.id} was refused, and took effect"

    states = [(0,) * REGISTERS]  # before each commit, and after the last
    for id in order:
        write, state = writes[id], states[-1]
        if any(state[register] != value for register, value in write.saw.items()):
            yield f"commit {id} read {write.saw}, which is not what came before it"
        states.append((*state[: write.register], id, *state[write.register + 1 :]))

    acknowledged = sorted((w.ended, place[w.id]) for w in writes.values() if w.outcome == "acknowledged" and w.id in place)
    times, furthest = [ended for ended, _ in acknowledged], [-1, *accumulate((at for _, at in acknowledged), max)]
    known_at = lambda time: furthest[bisect_left(times, time)]
    for id in order:
        if place[id] <= known_at(writes[id].began):
            yield f"commit {id} comes before one that had been acknowledged when it began"

    for read in reads:
        last = max(place.get(id, -1) for id in read.saw)
        if read.saw != states[last + 1]:
            yield f"a read saw {read.saw}, which the registers never were"
        elif last < known_at(read.began):
            yield f"a leader's read missed acknowledged commit {order[known_at(read.began)]}"
        elif last >= 0 and writes[order[last]].began > read.ended:
            yield f"a read saw commit {order[last]} before that began"

    for ids in filter(None, heard):
        first = place.get(ids[0], len(order))
        if ids != order[first : first + len(ids)]:
            yield f"a listener that started at {ids[0]} heard of a lost commit, missed one, or got them out of order"


def check_the_checker():
    """Each planted fault must be found, and the history without one must pass."""

    def found(order=(1, 2), second_saw=1, first="acknowledged", read=2, heard=(1, 2)):
        writes = {1: Write(1, 0, 0, {0: 0}, first, 1), 2: Write(2, 2, 0, {0: second_saw}, "acknowledged", 3)}
        reads = [Read(4, 5, (read, *[0] * (REGISTERS - 1)))]
        return list(anomalies(list(order), writes, reads, [list(heard)]))

    assert not found()
    for fault in [{"order": (1,)}, {"order": (1, 2, 2)}, {"order": (2, 1)}, {"second_saw": 0}, {"first": "refused"},
                  {"read": 1}, {"read": 9}, {"heard": (1, 9)}, {"heard": (2, 1)}]:
        assert found(**fault), fault
