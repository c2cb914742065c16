// Has Graphile Worker run jobs while the server is killed again and again, and checks that none is lost.
// Usage, after `npm install` here: node kills.mjs PATH/TO/belfry PORT [JOBS [KILLS]]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, run } from "graphile-worker";
import pg from "pg";

const [command, port, jobs = 100_000, kills = 10] = process.argv.slice(2);
const data = mkdtempSync(join(tmpdir(), "graphile-"));
const login = { host: "127.0.0.1", port, user: "belfry", password: "belfry", database: "belfry", max: 12 };
const acknowledged = new Set(), ran = new Set();
let runs = 0;

async function serve() {
  const server = spawn(command, ["--data", data, "--port", port, "--console-port", "0", "serve"], {
    env: { ...process.env, BELFRY_PASSWORD: login.password },
    stdio: ["ignore", "pipe", "ignore"],
  });
  await new Promise((serving, failed) => {
    server.stdout.on("data", (text) => text.includes("Belfry is serving") && serving());
    server.on("exit", () => failed(new Error("the server did not start")));
  });
  return server;
}

/** Adds the jobs in batches. One whose commit was not acknowledged is added again. */
async function produce(pool, upTo) {
  while (acknowledged.size < upTo) {
    const first = acknowledged.size, last = Math.min(first + 100, upTo) - 1;
    await pool.query(
      "SELECT count(graphile_worker.add_job('note', to_json(n))) FROM generate_series($1::int, $2) n", [first, last]);
    for (let n = first; n <= last; n++) acknowledged.add(n);
  }
}

process.on("unhandledRejection", () => {}); // of workers whose server has gone
const started = Date.now();
for (let life = 0; life <= kills; life++) {
  const server = await serve();
  const pool = new pg.Pool(login).on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const stopped = once(server, "exit");
  try {
    if (life > 0) { // The dead workers' jobs would otherwise be theirs for hours.
      await pool.query(
        "SELECT graphile_worker.force_unlock_workers(array(SELECT DISTINCT locked_by FROM graphile_worker.jobs))");
    }
    const runner = await run({
      pgPool: pool, concurrency: 8, pollInterval: 500, noHandleSignals: true, logger: new Logger(() => () => {}),
      taskList: { note: (n) => void (ran.add(n), runs++) },
    });
    const share = Math.ceil(jobs * (life + 1) / (Number(kills) + 1));
    produce(pool, Math.min(jobs, share + 1000)).catch(() => {});
    for (let seen = -1; ran.size < share; ) {
      assert.ok(ran.size > seen, `${acknowledged.size - ran.size} acknowledged jobs have not run`);
      seen = ran.size;
      for (let i = 0; i < 3000 && ran.size === seen; i++) await sleep(10);
    }
    server.kill("SIGKILL");
    runner.kill().catch(() => {});
  } finally {
    server.kill("SIGKILL");
    await stopped;
    pool.end().catch(() => {});
  }
}
rmSync(data, { recursive: true });
assert.deepEqual([...acknowledged].filter((n) => !ran.has(n)), []);
console.log(`${ran.size} jobs ran, ${runs - ran.size} of them again, through ${kills} kills in ${(Date.now() - started) / 1000} s`);
process.exit(0);
