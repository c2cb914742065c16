// The console in headless Chromium, against a server under load. Run it through .ci/steps/console.
// LISTENERS sets the number of idle listeners, and SCREENSHOTS names a folder for a picture of each page.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { after, afterEach, before, test } from 'node:test';
import { chromium } from 'playwright-core';
import { PASSWORD, serve } from './server.js';

const LISTENERS = Number(process.env.LISTENERS ?? 200);
const MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>${brand.name}';
const faults = [];
let server, browser, page, slow;

const open = (name) => page.goto(`${server.url}/system/console/${name}`);
const press = (name) => page.getByRole('button', { name, exact: true }).press('Enter');
const see = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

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
  assert.equal(execFileSync(process.env.PROMTOOL, ['check', 'metrics'], { input, encoding: 'utf8' }), '');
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
  const pages = ['overview', 'notify', 'indexes', 'plugins', 'sessions'].map((name) => `belfry-${name}`);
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
  const run = async (sql) => {
    await page.getByLabel('Query').fill(sql);
    await page.keyboard.press('Control+Enter');
  };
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

test('plugins are swapped, and a bundle is uploaded', async () => {
  await open('belfry-plugins');
  await press('Swap to queue memory');
  await see('#queue tr', /memory\s*in use/);
  assert.deepEqual((await (await server.connect('')).query('SHOW belfry.queue')).rows.flatMap(Object.values), ['memory']);
  await page.getByLabel("A bundle's jar").setInputFiles('platform-launcher/target/home/bundles/fastcsv.jar');
  await press('Upload');
  await see('#jars .good', 'running');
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
});

test('promtool accepts the metrics', async () => {
  await (await server.connect('')).query('NOTIFY "a ""quoted"" \\ name\nin two lines"');
  assert.match(await checkedMetrics(), /^belfry_notifications_total [1-9]/m);
});

test("logging out from Felix's pages ends the login", async () => {
  await open('bundles');
  await page.getByText('Log out').click();
  await press('Log out');
  await page.getByLabel('Password').waitFor();
  assert.equal((await open('bundles')).status(), 401);
});

test('a relay whose broker hangs up is shown as degraded', async (t) => {
  const broker = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(broker, 'listening');
  t.after(() => broker.close());
  const first = server;
  server = await serve('--set', `belfry.relay=nats://127.0.0.1:${broker.address().port}`);
  t.after(async () => {
    await page.close();
    await server.stop();
    server = first;
  });
  await open('belfry-notify');
  await page.getByLabel('Administrator').fill('belfry');
  await page.getByLabel('Password').fill(PASSWORD);
  await press('Log in');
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
