"""The load of the fault run. Each client stays with one member, and so goes on asking a deposed leader."""

import itertools
import random
import select
import threading
import time
import traceback

import psycopg

from history import REGISTERS, Read, Write

SCHEMA = f"""
    CREATE TABLE registers (register int PRIMARY KEY, id int NOT NULL);
    INSERT INTO registers SELECT n, 0 FROM generate_series(0, {REGISTERS - 1}) n;
    CREATE TABLE ledger (serial bigserial PRIMARY KEY, id int NOT NULL);
    CREATE INDEX ON ledger (id);
    CREATE TABLE loaded (batch int, n int, filler text, PRIMARY KEY (batch, n));
    CREATE CHANNEL kept"""
BATCH_ROWS = 12_000

# What a change of leader may cause. None is a lost connection.
OUTAGES = {None, "08003", "08007", "25006", "57P01", "57P03"}
CONFLICTS = {"40001", "40P01"}


class Clients:
    def __init__(self, members, pause_seconds):
        self.pause_seconds = pause_seconds
        self.ids, self.batches = itertools.count(1), itertools.count(1)
        self.writes, self.reads, self.heard, self.consumed, self.faults = {}, [], [], [], []
        self.last_acknowledged = Write(0, 0, 0)
        self.loads = {}  # each batch's outcome
        self.writing = self.listening = True
        self.writers = [self.start(lambda: self.writing, member, work)
                        for member in members for work in (self.write, self.write, self.read, self.load)]
        self.listeners = [self.start(lambda: self.listening, member, self.listen) for member in members]
        self.listeners.append(self.start(lambda: self.listening, Anyone(members), self.consume))

    def stop_writing(self):
        self.writing = False
        for thread in self.writers:
            thread.join()

    def stop_listening(self):
        self.listening = False
        for thread in self.listeners:
            thread.join()

    def start(self, goes_on, member, work):
        def across_outages():
            while goes_on():
                try:
                    with member.connect() as connection:
                        work(connection)
                except Exception as error:
                    if not (isinstance(error, psycopg.Error) and error.sqlstate in OUTAGES):
                        self.faults.append(traceback.format_exc())
                    time.sleep(0.2)

        thread = threading.Thread(target=across_outages, daemon=True)
        thread.start()
        return thread

    def while_leading(self, connection, pause_seconds):
        """Waits for its member to be elected. From then on the session must end before it can mislead."""
        while self.writing and connection.execute("SELECT pg_is_in_recovery()").fetchone()[0]:
            time.sleep(0.1)
        while self.writing:
            yield
            time.sleep(random.uniform(0, 2 * pause_seconds))

    def write(self, connection):
        for _ in self.while_leading(connection, self.pause_seconds):
            write = Write(next(self.ids), time.monotonic(), random.randrange(REGISTERS))
            self.writes[write.id] = write
            try:
                connection.execute("BEGIN ISOLATION LEVEL SERIALIZABLE")
                write.saw = dict(connection.execute(
                    "SELECT * FROM registers WHERE register IN (%s, %s)", (write.register, random.randrange(REGISTERS))))
                connection.execute(f"""
                    UPDATE registers SET id = {write.id} WHERE register = {write.register};
                    INSERT INTO ledger (id) VALUES ({write.id});
                    NOTIFY plain, '{write.id}'; NOTIFY kept, '{write.id}'""")
                write.outcome = "in doubt"
                connection.execute("COMMIT")
                write.ended, write.outcome = time.monotonic(), "acknowledged"
                self.last_acknowledged = write
            except psycopg.Error as error:
                if error.sqlstate in CONFLICTS | {"25006"}:
                    write.outcome = "refused"
                if error.sqlstate not in CONFLICTS:
                    raise
                connection.execute("ROLLBACK")

    def read(self, connection):
        for _ in self.while_leading(connection, self.pause_seconds):
            began = time.monotonic()
            saw = tuple(id for id, in connection.execute("SELECT id FROM registers ORDER BY register"))
            self.reads.append(Read(began, time.monotonic(), saw))

    def load(self, connection):
        """Replaces one batch by the next, which is too large for a log record, and builds an index."""
        for _ in self.while_leading(connection, 2):
            batch = next(self.batches)
            self.loads[batch] = "in doubt"
            connection.execute(f"""
                LOCK TABLE loaded; {random.choice(["TRUNCATE", "DELETE FROM"])} loaded;
                INSERT INTO loaded SELECT {batch}, n, repeat('x', 100) FROM generate_series(1, {BATCH_ROWS}) n;
                DROP INDEX IF EXISTS by_n; CREATE INDEX by_n ON loaded (n)""")
            self.loads[batch] = "acknowledged"

    def listen(self, connection):
        heard = []
        self.heard.append(heard)
        for payloads in self.notifications(connection, "LISTEN plain"):
            heard.extend(map(int, payloads))
            if payloads and connection.execute("SELECT count(*) FROM ledger WHERE id = %s", heard[-1:]).fetchone() != (1,):
                self.faults.append(f"a listener heard of commit {heard[-1]}, and did not find its row")

    def consume(self, connection):
        """Goes on from its position for a while, and then moves to another member."""
        until = time.monotonic() + random.uniform(0.2, 2)
        for payloads in self.notifications(connection, f"LISTEN kept FROM {len(self.consumed)}"):
            for position, id in (map(int, payload.split()) for payload in payloads):
                if position != len(self.consumed) + 1:
                    self.faults.append(f"the consumer got position {position} after {len(self.consumed)}")
                self.consumed.append(id)
            if time.monotonic() > until:
                return

    def notifications(self, connection, listen):
        """Yields what has come, or nothing, about ten times a second."""
        arrived = []
        connection.add_notify_handler(lambda notification: arrived.append(notification.payload))
        connection.execute(listen)
        while self.listening:
            time.sleep(0.02)
            if select.select([connection], [], [], 0.1)[0]:
                connection.pgconn.consume_input()
                while notification := connection.pgconn.notifies():
                    arrived.append(notification.extra.decode())
            batch = arrived.copy()
            arrived.clear()
            yield batch


class Anyone:
    def __init__(self, members):
        self.members = members

    def connect(self):
        return random.choice(self.members).connect()
