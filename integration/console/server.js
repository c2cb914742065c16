// A real server on free ports, with PostgreSQL clients to load it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

export const PASSWORD = 'correct horse';

async function freePort() {
  const trial = createServer().listen(0, '127.0.0.1');
  await once(trial, 'listening');
  const { port } = trial.address();
  await once(trial.close(), 'close');
  return port;
}

/** Runs another program's server until the test ends. Its arguments follow from a folder and a port. */
export async function beside(t, program, argumentsFor) {
  const folder = mkdtempSync(join(tmpdir(), `belfry-${program}-`));
  const port = await freePort();
  const child = spawn(program, argumentsFor(folder, port), { stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const stop = () => (child.kill(), ended);
  t.after(() => stop().then(() => rmSync(folder, { recursive: true })));
  while (true) {
    if (child.exitCode !== null) throw new Error(log);
    const probe = connect(port, '127.0.0.1');
    if (await once(probe, 'connect').then(() => probe.destroy(), () => sleep(100))) return { port, stop };
  }
}

export async function serve(...settings) {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-console-'));
  const options = ['--data', join(folder, 'data'), '--port', '0', '--console-port', '0', '--set', 'belfry.max_connections=20000'];
  const child = spawn('./belfry', [...options, ...settings, 'serve'], { env: { ...process.env, BELFRY_PASSWORD: PASSWORD, BELFRY_BUILD: 'never' } });
  const ended = once(child, 'exit');
  process.on('exit', () => child.kill('SIGKILL'));
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
  while (!log.includes('Belfry is serving') || !log.includes('the console is at')) {
    if (child.exitCode !== null) throw new Error(log);
    await sleep(100);
  }
  const port = Number(log.match(/PostgreSQL clients on .*, port (\d+)/)[1]);
  const clients = [];
  let running = true;

  return {
    url: log.match(/the console is at (\S+)\//)[1],

    /** Runs shell commands, as another operator might. */
    async attach(commands) {
      const shell = spawn('./belfry', [...options.slice(0, 2), 'attach', '-c', commands], { env: { ...process.env, BELFRY_BUILD: 'never' }, stdio: ['ignore', 'ignore', 'inherit'] });
      if ((await once(shell, 'exit'))[0] !== 0) throw new Error(`${commands} failed`);
    },

    /** A connection with a label, which has run these statements. */
    async connect(label, ...statements) {
      const client = new pg.Client({ host: '127.0.0.1', port, user: 'belfry', password: PASSWORD, application_name: label });
      client.on('error', (failure) => (client.failure = failure));
      clients.push(client);
      await client.connect();
      for (const statement of statements) await client.query(statement);
      return client;
    },

    /** Runs a statement again and again, with a pause that swells and ebbs. */
    async repeat(client, pauseMillis, statement) {
      for (let i = 0; running; i++) {
        await client.query(statement(i)).catch((failure) => running && Promise.reject(failure));
        await sleep(pauseMillis * (1.2 + Math.sin(Date.now() / 3000)));
      }
    },

    async stop() {
      running = false;
      clients.forEach((client) => client.connection.stream.destroy());
      child.kill();
      const [status] = await ended;
      rmSync(folder, { recursive: true });
      return { status, log };
    },
  };
}
