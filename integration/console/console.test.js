// The console in headless Chromium, against a server under load. Run it through .ci/steps/console.
// LISTENERS sets the number of idle listeners, and SCREENSHOTS names a folder for a picture of each page.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { after, afterEach, before, test } from 'node:test';
import { chromium } from 'playwright-core';
import { PASSWORD, beside, serve } from './server.js';

const LISTENERS = Number(process.env.LISTENERS ?? 200);
const MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>${brand.name}';
const BUNDLES = 'platform-launcher/target/home/bundles';
const faults = [];
let server, browser, page, slow;

const open = (name) => page.goto(`${server.url}/system/console/${name}`);
const press = (name) => page.getByRole('button', { name, exact: true }).press('Enter');
const see = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

async function run(sql) {
  await page.getByLabel('Query').waitFor();
  await page.waitForLoadState(); // The field is there before the script that hears its keys.
  await page.getByLabel('Query').fill(sql);
  await page.keyboard.press('Control+Enter');
}

async function logIn() {
  await page.getByLabel('Administrator').fill('belfry');
  await page.getByLabel('Password').fill(PASSWORD);
  await press('Log in');
}

/** Whether the middle of an element is on the screen, with nothing drawn over it. */
const isInSight = (locator) => locator.evaluate((element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
});

/** Gives the rest of a test a server without load. */
async function useOwnServer(t, ...settings) {
  const first = server;
  server = await serve(...settings);
  t.after(async () => {
    await page.goto('about:blank');
    await server.stop();
    server = first;
  });
}

async function picture(name, settleMillis = 1500) {
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `${name} is ${overflow}px too wide`);
  if (process.env.SCREENSHOTS) {
    await page.waitForTimeout(settleMillis);
    await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
  }
}

async function staysText() {
  assert.equal(await page.locator('main img').count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
}

async function checkedMetrics() {
  const response = await fetch(`${server.url}/metrics`, { headers: { Authorization: `Basic ${btoa(`belfry:${PASSWORD}`)}` } });
  const input = await response.text();
  assert.equal(execFileSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' }), '');
  return input;
}

before(async () => {
  server = await serve();
  const writer = await server.connect('checkout',
    'CREATE TABLE orders (id bigserial PRIMARY KEY, region text NOT NULL, cents int8, note text)',
    "INSERT INTO orders (region, cents) SELECT 'r' || i % 8, i % 9973 FROM generate_series(1, 100000) AS i",
    'CREATE INDEX by_region ON orders (region, cents DESC)',
    'CREATE TABLE stock (id int4 PRIMARY KEY, amount int4)', 'INSERT INTO stock VALUES (1, 10)');
  for (let i = 0; i < LISTENERS; i += 50) {
    await Promise.all(Array.from({ length: 50 }, (_, j) => server.connect(`web-${i + j}`, `LISTEN user_${i + j}`)));
  }
  for (const name of ['mailer', 'search-indexer']) await server.connect(name, 'LISTEN orders');
  await server.connect('dashboard', 'LISTEN prices', 'LISTEN stock');
  slow = await server.connect('billing', 'LISTEN orders', 'BEGIN');
  await writer.query("SELECT pg_notify('orders', 'backlog ' || i) FROM generate_series(1, 5000) AS i");
  server.repeat(writer, 10, (i) => `INSERT INTO orders (region, cents) VALUES ('new', ${i}); NOTIFY orders, '{"order": ${i}, "region": "eu"}'`);
  server.repeat(await server.connect('ticker'), 10, (i) => `SELECT pg_notify('prices', i::text) FROM generate_series(1, 9) AS i; NOTIFY stock, '${i}'`);

  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  page = await (await browser.newContext({ viewport: { width: 1280, height: 720 } })).newPage();
  page.on('pageerror', (failure) => faults.push(failure.stack));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(server.url) || faults.push(`it asked for ${request.url()}`));
});

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(async () => {
  await browser?.close();
  const { status, log } = await server.stop();
  assert.equal(status, 0, log);
  assert.doesNotMatch(log, /error|Exception/i);
});

test('a stranger is refused everywhere but at /health', async () => {
  const pages = ['overview', 'notify', 'indexes', 'plugins', 'sessions', 'settings'].map((name) => `belfry-${name}`);
  for (const path of [
    ...[...pages, 'bundles', 'components', 'configMgr'].map((name) => `/system/console/${name}`),
    '/', '/belfry/api/notify', '/belfry/assets/app.js',
  ]) {
    assert.equal((await page.goto(server.url + path)).status(), 401, path);
    await page.getByLabel('Password').waitFor();
  }
  assert.equal((await fetch(`${server.url}/metrics`)).status, 401);
  assert.equal((await page.goto(`${server.url}/health`)).status(), 200);
});

test('an administrator logs in by keyboard, and arrives at the page asked for', async () => {
  await open('belfry-sessions');
  for (const [user, password] of [['admin', 'admin'], ['belfry', PASSWORD]]) {
    await page.locator('input[name=user]:focus').waitFor();
    await page.keyboard.type(user);
    await page.keyboard.press('Tab');
    await page.keyboard.type(password);
    await page.keyboard.press('Enter');
    if (user === 'admin') {
      await see('[role=alert]', 'is wrong');
      await picture('login', 0);
    }
  }
  await see('[aria-current=page]', 'Sessions');
});

test('the overview charts the load', async () => {
  await open('belfry-overview');
  for (const chart of ['commits', 'notifications', 'latency', 'cache']) await see(`#${chart} .u-series:nth-child(2) .u-value`, /[1-9]/);
  await see('#tiles', `session ${slow.processID}`);
  await picture('overview', 30_000);
});

test('a notification arrives in the live tail, and its markup stays text', async () => {
  await open('belfry-notify');
  await see('#channels', 'orders');
  await page.getByLabel('Channel to watch').fill('<img src=x>');
  await page.keyboard.press('Enter');
  await see('#tail-state', '0 notifications');
  await page.getByLabel('Payload').fill(MARKUP);
  await page.keyboard.press('Enter');
  await see('#heard td', MARKUP);
  await (await server.connect(MARKUP.slice(0, 34), 'LISTEN x')).query(`NOTIFY "<img src=x>", 'from elsewhere'`);
  await see('#heard tbody tr:first-child', 'from elsewhere');
  await page.getByLabel('Find listeners').fill('onerror');
  await see('#listeners td', 'onerror');
  await staysText();
});

test('the slow listener heads the queue, and can be disconnected', async () => {
  const later = await server.connect('audit', 'LISTEN prices', 'BEGIN');
  await open('belfry-notify');
  await see('#holder', /\(billing\).*until its transaction ends/);
  await see('#listeners tbody tr:first-child', 'billing');
  assert.ok(await page.locator('#listeners tbody tr').count() <= 100);
  await press('Skip Listeners');
  await page.keyboard.press('Tab');
  await page.locator('#channels:focus').waitFor();
  await press('Watch orders');
  await see('#heard td', '"region": "eu"');
  await picture('notify', 8000);

  await page.getByRole('button', { name: /Disconnect .*billing/ }).focus();
  await page.waitForResponse(/api\/notify/);
  await page.waitForResponse(/api\/notify/); // The button keeps the focus through an update.
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.locator('#listeners tr', { hasText: 'billing' }).waitFor({ state: 'detached' });
  await assert.rejects(slow.query('COMMIT'));
  await later.query('COMMIT');
});

test('a retained channel is created, replayed from a position and dropped', async () => {
  await open('belfry-notify');
  await page.getByLabel('New channel').fill('invoices');
  await page.getByLabel('Retention').fill('7 days');
  await page.keyboard.press('Enter');
  await see('#retained tr', /invoices\s*7d/);
  const client = await server.connect('accounts', "SELECT pg_notify('invoices', 'invoice ' || i) FROM generate_series(1, 450) AS i");
  await client.query("SELECT belfry_acknowledge('invoices', 'ledger', 1, 100)");
  await see('#subscriptions tr', /ledger.*100\s*350/);
  await press('Replay what ledger has not processed of invoices');
  await see('#heard tbody tr:first-child', 'invoice 300');
  await see('#heard tbody tr:last-child', 'invoice 101');
  await picture('retained');
  await press('Next 200');
  await see('#heard tbody tr:first-child', 'invoice 450');

  await page.getByLabel('What to watch').selectOption('pattern');
  await page.getByLabel('Channel to watch').fill('audit.%');
  await page.keyboard.press('Enter');
  await see('#tail-state', /^0 notifications/);
  await client.query(`NOTIFY "audit.login", 'matched'`);
  await see('#heard tr', /audit.login.*matched/);

  await client.query('CREATE CHANNEL stock_changes FOR TABLE stock');
  await see('#retained', 'feed of stock');
  await press('Drop stock_changes');
  await press('Drop');
  await page.locator('#retained tr', { hasText: 'stock_changes' }).waitFor({ state: 'detached' });
});

test('a query shows its rows, its primitive scans and each worker', async () => {
  await open('belfry-indexes');
  await press('Check by_region');
  await see('#indexes .badge', 'sound');
  await run(`SELECT '${MARKUP}' AS "<img src=y>", NULL AS nothing`);
  await see('#results td', MARKUP);
  await staysText();
  await run('SELECT id FROM "<img src=x>"');
  await see('#problems', '42P01');
  await staysText();

  await page.getByLabel('Scan workers').fill('2');
  await run("SELECT region, count(*), sum(cents) FROM orders WHERE region IN ('r1', 'r3', 'r6') GROUP BY region ORDER BY region");
  await see('#results tr', /r3\s*12500/);
  await see('#scan', /Primitive scans\s*[1-9]/);
  await see('#steps', 'by_region');
  assert.equal(await page.locator('#workers tbody tr').count(), 2);
  await picture('indexes');
});

test('a watched query changes as rows do, until its table goes', async () => {
  const writer = await server.connect('writer', 'CREATE TABLE scores (name text PRIMARY KEY, points int)');
  await open('belfry-indexes');
  await page.getByLabel('Query').fill('SELECT name, points FROM scores ORDER BY points DESC');
  await press('Watch');
  await see('#results', '0 rows');
  await writer.query("INSERT INTO scores VALUES ($1, 1), ('second', 2)", [MARKUP]);
  await see('#results tbody tr:first-child', 'second');
  await writer.query('UPDATE scores SET points = 3 WHERE points = 1');
  await see('#results tbody tr:first-child', MARKUP);
  await staysText();
  await picture('live');
  await writer.query('DROP TABLE scores');
  await see('#problems', '42P01');
  await see('#results', 'Stopped');
  await writer.end();
});

test('a plan is drawn as a tree, with estimated and actual rows', async () => {
  await open('belfry-indexes');
  const join = `SELECT count(*) FROM orders a JOIN orders b USING (id) WHERE a.region = 'r3' AND b.region <> '${MARKUP}'`;
  await run(join);
  await see('#steps li li > div', /Join.*estimated.*12,500 rows/);
  await see('#steps dd', MARKUP);
  await staysText();
  await picture('plan');

  await run(`EXPLAIN (FORMAT JSON) ${join}`);
  await see('#plan-time', 'Not run');
  await see('#steps li li > div', /Join.*estimated$/);
  assert.ok(await page.locator('#scan').isHidden());
});

test('searches look at every channel, and say when nothing matches', async () => {
  await server.connect('many', ...Array.from({ length: 40 }, (_, i) => `LISTEN topic_${i}_x`));
  await open('belfry-notify');
  for (const i of [0, 17, 39]) {
    await page.getByLabel('Find listeners').fill('no such thing');
    await see('#listeners', 'No listener matches');
    await page.getByLabel('Find listeners').fill(`topic_${i}_x`);
    await see('#listeners td', 'many');
  }
  await open('belfry-indexes');
  await page.getByLabel('Find tables').fill('no such thing');
  await see('#indexes', 'No table has that in its name');
});

test('a new database is offered, and the live tail follows the choice', async () => {
  await open('belfry-notify');
  await press('Watch orders');
  await see('#heard td', '"region": "eu"');
  await server.connect('', 'CREATE DATABASE shop');
  await page.getByLabel('Database').selectOption('shop');
  await see('#tail-state', /^0 notifications/);
  await page.getByLabel('Payload').fill('only in the shop');
  await page.keyboard.press('Enter');
  await see('#tail-state', /^1 notification$/);
});

test('an index that is made again has not been checked', async () => {
  await open('belfry-indexes');
  await run('CREATE INDEX by_amount ON stock (amount)');
  await press('Check by_amount');
  await see('#indexes .badge', 'sound');
  await run('DROP INDEX by_amount; CREATE INDEX by_amount ON stock (amount)');
  await page.locator('#indexes .badge', { hasText: 'sound' }).waitFor({ state: 'detached' });
});

test('a script that fails says what it has kept, and values keep their spaces', async () => {
  await open('belfry-indexes');
  await run('BEGIN; INSERT INTO stock VALUES (2, 0); COMMIT; SELECT * FROM nope');
  await see('#problems', '42P01');
  await see('#outcome', 'committed up to statement 3 is kept');
  await see('#results', 'INSERT 0 1');
  await run('INSERT INTO stock VALUES (3, 0); SELECT * FROM nope');
  await see('#outcome', 'Nothing was kept');
  await run("SELECT 'a   b\nc'");
  await see('#outcome', 'Done');
  assert.equal(await page.locator('#results td').innerText(), 'a   b\nc');
});

test('a query can be cancelled after a reload, and its text outlasts the login', async () => {
  const update = 'UPDATE stock SET amount = 1 WHERE id = 1';
  const holder = await server.connect('holder', 'BEGIN', update);
  await open('belfry-indexes');
  await run(update);
  while (!(await page.evaluate(async () => (await (await fetch('/belfry/api/query')).json()).sql))) await sleep(50);
  await page.reload();
  await see('#outcome', 'still running');
  await press('Cancel');
  await see('#outcome', 'has ended');
  await holder.query('ROLLBACK');

  await page.context().clearCookies();
  await logIn();
  await see('#indexes', 'stock');
  assert.equal(await page.getByLabel('Query').inputValue(), update);
});

test('messages are drawn over headings, and a phone shows the buttons', async () => {
  await open('belfry-notify');
  await see('#channels', 'orders');
  await page.getByLabel('Channel to send on').fill('x');
  await page.keyboard.press('Enter');
  await see('#toast', 'Sent');
  await page.evaluate(() => {
    const { x, y } = document.querySelector('#channels th').getBoundingClientRect();
    Object.assign(document.querySelector('#toast').style, { left: `${x}px`, top: `${y - 20}px`, right: 'auto', bottom: 'auto' });
  });
  assert.ok(await isInSight(page.locator('#toast')));

  await page.setViewportSize({ width: 375, height: 700 });
  for (const [name, label] of [['notify', /^Disconnect/], ['indexes', /^Check/], ['plugins', /^Swap to/], ['sessions', /^Disconnect/], ['settings', /^Save/]]) {
    await open(`belfry-${name}`);
    const first = page.getByRole('button', { name: label }).first();
    await first.evaluate((element) => scrollBy(0, element.getBoundingClientRect().y - 300));
    assert.ok(await isInSight(first), name);
    await picture(`phone-${name}`, 0);
  }
  await page.setViewportSize({ width: 1280, height: 720 });
});

test('a setting is refused beside its field, or says when it applies', async () => {
  await open('belfry-settings');
  const field = page.getByLabel('belfry.cache_size', { exact: true });
  await field.fill('256 M');
  await field.press('Enter');
  await see('.setting [role=alert]', 'expected a size');
  await field.fill('256MB');
  await field.press('Enter');
  await see('#pending', 'belfry.cache_size');
  await picture('settings');
  await press('Reset belfry.cache_size');
  await page.locator('#pending').waitFor({ state: 'hidden' });
});

test('plugins are swapped, and a bundle is uploaded', async () => {
  await open('belfry-plugins');
  await press('Swap to queue memory');
  await see('#queue tr', /memory\s*in use/);
  assert.deepEqual((await (await server.connect('')).query('SHOW belfry.queue')).rows.flatMap(Object.values), ['memory']);
  await see('#queue .swap', 'Swapped to memory');
  await server.connect('', "ALTER SYSTEM SET belfry.queue = 'paged'");
  await page.locator('#queue .swap p').waitFor({ state: 'detached' });
  await see('#extensions tr', /in use\s*dev.belfry.sql/);

  const upload = async (jar) => {
    await page.getByLabel("A bundle's jar").setInputFiles(jar);
    await press('Upload');
  };
  await upload(`${BUNDLES}/belfry-queue-paged.jar`);
  await see('#jars .good', 'running');
  await see('#queue tr', /paged\s*in use/);
  await see('#queue tr', /paged\s*hidden/);
  await upload({ name: 'belfry-queue-paged.jar', mimeType: 'application/java-archive', buffer: Buffer.from('no jar') });
  await see('#refusal', /not a whole jar. Nothing was changed/);
  await press('Uninstall dev.belfry.queue.paged.jar');
  await press('Uninstall');
  await see('#jars', 'uninstalled');
  await press('Roll back dev.belfry.queue.paged');
  await press('Roll back');
  await see('#jars .good', 'running');

  const repository = `${import.meta.dirname}/repository`;
  mkdirSync(`${repository}/org/example/csv/1`, { recursive: true });
  copyFileSync(`${BUNDLES}/fastcsv.jar`, `${repository}/org/example/csv/1/csv-1.jar`);
  await page.getByLabel('Maven repository').fill(repository);
  await page.getByLabel('Maven coordinates').fill('org.example:csv:1');
  await press('Install');
  await see('#jars tr', /fastcsv.*running/);
  await press('Swap to index memory');
  await press('Swap');
  await see('#index .swap', 'Swapped to memory');
  await picture('plugins');
});

test('a waiting session hangs from its blocker, and is cancelled', async () => {
  const update = 'UPDATE stock SET amount = 0 WHERE id = 1';
  const holder = await server.connect('stocktaking', 'BEGIN', update);
  const outcome = (await server.connect('warehouse')).query(update).catch((failure) => failure.code);
  await open('belfry-sessions');
  await see('#waits > li > div', 'stocktaking');
  await see('#waits ul li', 'warehouse');
  await picture('sessions');
  await page.locator('#waits ul').getByRole('button', { name: /^Cancel/ }).click();
  assert.equal(await outcome, '57014');
  await see('#waits', 'Nobody is waiting');
  await holder.query('ROLLBACK');
});

test("Felix's pages work behind the same login", async () => {
  await page.getByRole('link', { name: 'Bundles' }).click();
  const row = page.locator('#plugin_table > tbody > tr', { hasText: 'dev.belfry.scan.handoff' });
  await row.getByTitle('Stop').click();
  await row.getByText('Resolved').waitFor();
  await picture('bundles');
  await open('components');
  await see('td', 'ConsoleComponent');
  await open('configMgr/dev.belfry');
  await see('.ui-dialog', 'belfry.plugin_timeout');
  await picture('configuration');
  await page.locator('.ui-dialog [name="belfry.lock_timeout"]').fill('30s');
  await Promise.all([page.waitForResponse((reply) => reply.request().method() === 'POST'), press('Save')]);
  assert.deepEqual((await (await server.connect('')).query('SHOW belfry.lock_timeout')).rows.flatMap(Object.values), ['30s']);
  await page.waitForURL(/configMgr$/);
});

test('promtool accepts the metrics', async () => {
  await (await server.connect('')).query('NOTIFY "a ""quoted"" \\ name\nin two lines"');
  assert.match(await checkedMetrics(), /^belfry_notifications_total [1-9]/m);
});

test('Prometheus scrapes them', async (t) => {
  const { port } = await beside(t, 'prometheus', (folder, own) => {
    const job = { job_name: 'belfry', basic_auth: { username: 'belfry', password: PASSWORD }, static_configs: [{ targets: [new URL(server.url).host] }] };
    writeFileSync(`${folder}/config`, JSON.stringify({ global: { scrape_interval: '1s' }, scrape_configs: [job] }));
    return [`--config.file=${folder}/config`, `--storage.tsdb.path=${folder}/data`, `--web.listen-address=127.0.0.1:${own}`];
  });
  const query = `http://127.0.0.1:${port}/api/v1/query?query=${encodeURIComponent('rate(belfry_notifications_total[1m]) > 0')}`;
  let series = [];
  for (let tries = 0; tries < 120 && !series.length; tries++) {
    series = await sleep(500).then(() => fetch(query)).then(async (reply) => (reply.ok ? (await reply.json()).data.result : []));
  }
  assert.equal(series[0]?.metric.job, 'belfry');
});

test('the console works behind a TLS proxy', async (t) => {
  const { port } = await beside(t, 'nginx', (folder, own) => {
    execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=localhost', '-keyout', `${folder}/key`, '-out', `${folder}/certificate`], { stdio: 'ignore' });
    writeFileSync(`${folder}/config`, `daemon off; master_process off; pid ${folder}/pid; events {}
      http {
        access_log off; ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${folder}/${kind};`).join(' ')}
        server {
          listen 127.0.0.1:${own} ssl; ssl_certificate ${folder}/certificate; ssl_certificate_key ${folder}/key;
          location / { proxy_pass ${server.url}; proxy_set_header Host $http_host; }
        }
      }`);
    return ['-e', 'stderr', '-c', `${folder}/config`];
  });
  const [plain, url] = [page, `https://127.0.0.1:${port}`];
  page = await (await browser.newContext({ ignoreHTTPSErrors: true })).newPage();
  t.after(() => page.context().close().finally(() => (page = plain)));
  await page.goto(`${url}/system/console/belfry-indexes`);
  await logIn();
  await run('SELECT 6 * 7');
  await see('#results td', '42');
  await page.getByRole('link', { name: 'Bundles' }).click();
  await see('#plugin_table', 'dev.belfry.engine');
  assert.ok(page.url().startsWith(url));
  assert.deepEqual((await page.context().cookies()).filter(({ name }) => name.startsWith('belfry')).map(({ secure }) => secure), [true]);
});

test("logging out from Felix's pages ends the login", async () => {
  await open('bundles');
  await page.getByText('Log out').click();
  await press('Log out');
  await page.getByLabel('Password').waitFor();
  assert.equal((await open('bundles')).status(), 401);
});

test('the pages say so when the index or the engine has stopped', async (t) => {
  await useOwnServer(t, '--set', 'belfry.plugin_timeout=5min');
  await server.attach('felix:stop dev.belfry.nbtree');
  await open('belfry-overview');
  await logIn();
  await see('[role=alert]', 'no index plugin runs');
  await server.attach('felix:start dev.belfry.nbtree');
  await logIn();
  await see('#tiles', /Health\s*Up/);
  await server.attach('felix:stop dev.belfry.engine');
  await see('#tiles', /Health\s*Down/);
});

test("the relay's card follows its NATS server", async (t) => {
  const nats = await beside(t, 'nats-server', (folder, port) => ['-js', '-sd', folder, '-a', '127.0.0.1', '-p', `${port}`]);
  await useOwnServer(t, '--set', `belfry.relay=nats://127.0.0.1:${nats.port}`);
  await open('belfry-notify');
  await logIn();
  await see('#components .head', /relay\s*up/);
  await see('#components dd', `127.0.0.1:${nats.port}`);
  await nats.stop();
  await see('#components .head', /relay.*degraded.*unreachable/);
  await see('#components dd', /\d/);
  await page.emulateMedia({ colorScheme: 'dark' });
  await picture('relay');
  await open('belfry-overview');
  await see('#health', 'relay is degraded');

  const health = await fetch(`${server.url}/health`);
  assert.equal(health.status, 200);
  assert.equal((await health.json()).health, 'degraded');
  assert.match(await checkedMetrics(), /^belfry_health\{component="relay",reason=".*unreachable"\} 1$/m);
});
