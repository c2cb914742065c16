"""A `belfry serve` process that a check may kill and start again, from a checkout that is built."""

import multiprocessing
import os
import re
import subprocess
import sys
import time

import psycopg

PATIENCE_SECONDS = 300


def wait_until(what, condition, clients=()):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline or any(client.exitcode for client in clients):
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.001)


class Belfry:
    def __init__(self, folder, *settings):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.settings = [word for setting in settings for word in ("--set", setting)]
        self.process = None
        # Shared with forked clients. It has no lock, which a killed one could leave held.
        self.port = multiprocessing.RawValue("i")

    def start(self):
        log = self.folder / "log"
        # A killed server leaves its temporary folder.
        options = f"{os.environ.get('JAVA_OPTS', '')} -Djava.io.tmpdir={self.folder}"
        with log.open("w") as out:
            self.process = subprocess.Popen(
                ["./belfry", "--data", self.folder / "data", "--port", "0", "--console-port", "0"]
                + [*self.settings, "serve"],
                env=os.environ | {"BELFRY_PASSWORD": "belfry", "BELFRY_BUILD": "never", "JAVA_OPTS": options},
                stdout=out,
                stderr=out,
            )
        wait_until(
            "the server",
            lambda: "Belfry is serving" in log.read_text() or self.process.poll() is not None,
        )
        if self.process.poll() is not None:
            sys.exit(log.read_text())
        self.port.value = int(re.search(r"PostgreSQL clients on .*, port (\d+)", log.read_text())[1])

    def kill(self):
        self.port.value = 0
        if self.process:
            self.process.kill()
            self.process.wait()

    def connect(self):
        while (port := self.port.value) == 0:
            time.sleep(0.01)
        return psycopg.connect(
            host="127.0.0.1", port=port, user="belfry", password="belfry", autocommit=True
        )

    def across_outages(self, work, *arguments):
        """Runs work on new connections until it returns. Any error but a lost server is fatal."""
        while True:
            try:
                with self.connect() as connection:
                    return work(connection, *arguments)
            except psycopg.OperationalError as error:
                if error.sqlstate is not None:
                    raise
                time.sleep(0.05)
