"""Runs the Python example of docs/live.md, as it is written, against `belfry serve`."""

import ast
import os
import pathlib
import re
import signal
import subprocess
import sys
import tempfile

from servers import PATIENCE_SECONDS, Belfry

EXAMPLE = re.search(r"```python\n(.*?)```", pathlib.Path("docs/live.md").read_text(), re.S)[1]

# Each write, and the next result that the example must print.
STEPS = [
    ("INSERT INTO orders VALUES (3, 'eu', 30), (4, 'us', 40)", {1: 10, 3: 30}),
    ("UPDATE orders SET cents = 11 WHERE id = 1", {1: 11, 3: 30}),
    ("UPDATE orders SET region = 'eu' WHERE id = 2", {1: 11, 2: 20, 3: 30}),
    ("TRUNCATE orders", {}),
]


def expect(example, orders):
    line = example.stdout.readline()
    if not line or ast.literal_eval(line) != orders:
        sys.exit(f"the example printed {line!r}, not {orders}\n{'' if line else example.stderr.read()}")


def check(example, db):
    expect(example, {1: 10})
    for write, orders in STEPS:
        db.execute(write)
        expect(example, orders)
    db.execute("DROP TABLE orders")
    if not re.search('RuntimeError: .*"orders"', errors := example.stderr.read()):
        sys.exit(f"the example did not hear that its table was dropped:\n{errors}")


signal.signal(signal.SIGALRM, lambda *_: sys.exit("gave up waiting for the example"))
signal.alarm(PATIENCE_SECONDS)
with tempfile.TemporaryDirectory() as folder:
    server = Belfry(pathlib.Path(folder))
    try:
        server.start()
        with server.connect() as db:
            db.execute("CREATE TABLE orders (id int8 PRIMARY KEY, region text, cents int8)")
            db.execute("INSERT INTO orders VALUES (1, 'eu', 10), (2, 'us', 20)")
            with subprocess.Popen(
                [sys.executable, "-c", EXAMPLE],
                env=os.environ | {"PGPORT": str(server.port.value), "PGPASSWORD": "belfry"},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            ) as example:
                try:
                    check(example, db)
                finally:
                    example.kill()
    finally:
        server.kill()
print("the example of docs/live.md followed its query")
