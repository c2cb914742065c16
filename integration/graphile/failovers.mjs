// Has Graphile Worker run jobs on a cluster whose leader is killed again and again, and checks that none is lost.
// Usage, after `npm install` here: node failovers.mjs PATH/TO/belfry FIRST-OF-6-PORTS [JOBS [FAILOVERS]]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, run } from "graphile-worker";
import pg from "pg";

const [command, ...numbers] = process.argv.slice(2);
const [firstPort, jobs = 100_000, failovers = 10] = numbers.map(Number);
const folder = mkdtempSync(join(tmpdir(), "graphile-"));
const members = ["a", "b", "c"].map((name, i) => ({ name, port: firstPort + i, address: `127.0.0.1:${firstPort + 3 + i}` }));
const loginTo = ({ port }) => ({ host: "127.0.0.1", port, user: "belfry", password: "belfry", database: "belfry" });
const ran = new Set(), outages = [];
let acknowledged = 0, runs = 0;

function start(member) {
  const settings = {
    cluster: members.map(({ name, address }) => `${name}=${address}`).join(),
    node: member.name, cluster_secret: join(folder, "secret"), console: "off",
  };
  const options = Object.entries(settings).flatMap(([key, value]) => ["--set", `belfry.${key}=${value}`]);
  member.process = spawn(command, ["--data", join(folder, member.name), "--port", member.port, ...options, "serve"],
    { env: { ...process.env, BELFRY_PASSWORD: "belfry" }, stdio: "ignore" });
}

/** The first value of the answer, or undefined if the member gives none just now. */
async function ask(member, text) {
  const client = new pg.Client(loginTo(member)).on("error", () => {});
  try {
    await client.connect();
    return (await client.query({ text, rowMode: "array" })).rows[0][0];
  } catch {
    return undefined;
  } finally {
    client.end().catch(() => {});
  }
}

async function until(what, find) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** node-pg takes one host, so this does what target_session_attrs does for libpq. */
const findLeader = () => until("a leader", async () => {
  for (const member of members) if (await ask(member, "SELECT NOT pg_is_in_recovery()")) return member;
});

/** Adds the jobs in batches. One whose commit was not acknowledged is added again. */
async function produce(pool, upTo) {
  while (acknowledged < upTo) {
    const end = Math.min(acknowledged + 100, upTo);
    await pool.query(
      "SELECT count(graphile_worker.add_job('note', to_json(n))) FROM generate_series($1::int, $2 - 1) n", [acknowledged, end]);
    acknowledged = end;
  }
}

/** Works until this many jobs have run, or the member no longer leads. */
async function workOn(leader, share) {
  const pool = new pg.Pool({ ...loginTo(leader), max: 12 });
  let isLost = false;
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => (isLost = true)));
  if (acknowledged > 0) { // The last leader's workers would otherwise keep their jobs for hours.
    await pool.query("SELECT graphile_worker.force_unlock_workers(array(SELECT DISTINCT locked_by FROM graphile_worker.jobs))");
  }
  const runner = await run({
    pgPool: pool, concurrency: 8, pollInterval: 500, noHandleSignals: true, logger: new Logger(() => () => {}),
    taskList: { note: (n) => void (ran.add(n), runs++) },
  });
  const producing = produce(pool, Math.min(jobs, share + 1000)).catch(() => {});
  while (ran.size < share && !isLost) {
    const seen = ran.size;
    await until(`${acknowledged - ran.size} acknowledged jobs`, () => ran.size > seen || isLost);
  }
  return async () => {
    runner.kill().catch(() => {});
    await producing;
    pool.end().catch(() => {});
  };
}

process.on("unhandledRejection", () => {}); // of workers whose server has gone
process.on("uncaughtException", (error) => (console.error(error), process.exit(1)));
process.on("exit", () => members.forEach((member) => member.process?.kill("SIGKILL")));
writeFileSync(join(folder, "secret"), randomBytes(32).toString("hex"));
members.forEach(start);
let leader = await findLeader();
const started = Date.now();
while (ran.size < jobs) {
  const share = Math.ceil(jobs * (outages.length + 1) / (failovers + 1));
  const stop = await workOn(leader, share);
  if (ran.size < share || ran.size === jobs) { // The cluster has changed its leader by itself, or all is done.
    await stop();
    leader = await findLeader();
    continue;
  }
  for (const member of members) await until(`member ${member.name}`, () => ask(member, "SELECT true"));
  const killed = leader, killedAt = Date.now();
  killed.process.kill("SIGKILL");
  await stop();
  leader = await findLeader();
  outages.push((Date.now() - killedAt) / 1000);
  start(killed);
}
members.forEach((member) => member.process.kill("SIGKILL"));
rmSync(folder, { recursive: true, maxRetries: 5 });
console.log(`${ran.size} jobs ran, ${runs - ran.size} of them again, through ${outages.length} failovers in`,
  `${(Date.now() - started) / 1000} s. The next leader answered after at most ${Math.max(...outages)} s`);
process.exit(0);
