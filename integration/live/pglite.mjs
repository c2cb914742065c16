// The work of LiveBenchmark on PGlite's live queries, in memory. The argument is how many queries
// listen to a customer each: every change runs them all again.
import { PGlite } from '@electric-sql/pglite';
import { live } from '@electric-sql/pglite/live';

const CUSTOMERS = 10_000;
const QUERIES = Number(process.argv[2] ?? CUSTOMERS);
const UPDATE = 'UPDATE orders SET cents = cents + 1 WHERE id = $1';
const GROUPED_JOIN = `SELECT c.region, count(*), sum(o.cents), max(o.cents)
  FROM orders o JOIN customers c ON c.id = o.customer GROUP BY c.region`;

async function filled(orders) {
  const db = await PGlite.create({ extensions: { live } });
  await db.exec(`
    CREATE TABLE customers (id int PRIMARY KEY, region text);
    CREATE TABLE orders (id int PRIMARY KEY, customer int, cents int);
    INSERT INTO customers SELECT i, 'r' || i % 20 FROM generate_series(0, ${CUSTOMERS} - 1) i;
    INSERT INTO orders SELECT i, i % ${CUSTOMERS}, i % 9973 FROM generate_series(1, ${orders}) i;
    CREATE INDEX ON orders (customer);
    ANALYZE`);
  return db;
}

async function medianMillis(times, work) {
  const millis = [];
  for (let i = 1; i <= times; i++) {
    const start = performance.now();
    await work(i);
    millis.push(performance.now() - start);
  }
  return millis.sort((a, b) => a - b)[times >> 1];
}

/** Counts the callbacks of live queries, so that a change can wait for all that it causes. */
class Callbacks {
  #left = 0;
  #done;
  one = () => --this.#left === 0 && this.#done();
  after(count, change) {
    this.#left = count;
    return Promise.all([new Promise((resolve) => (this.#done = resolve)), change()]);
  }
}

async function measureLatency() {
  const db = await filled(1_000_000);
  const callbacks = new Callbacks();
  console.log(`PGlite, running the grouped join again: ${(await medianMillis(3, () => db.query(GROUPED_JOIN))).toFixed(0)} ms`);
  await db.live.query(GROUPED_JOIN, [], callbacks.one);
  const millis = await medianMillis(5, (id) => callbacks.after(1, () => db.query(UPDATE, [id])));
  console.log(`PGlite, from an UPDATE's start to its callback: ${millis.toFixed(0)} ms`);
}

async function measureCommits() {
  const db = await filled(100_000);
  const callbacks = new Callbacks();
  const alone = 1000 / (await medianMillis(2001, (id) => db.query(UPDATE, [id])));
  for (let customer = 0; customer < QUERIES; customer++) {
    await db.live.query('SELECT id, cents FROM orders WHERE customer = $1', [customer], callbacks.one);
  }
  const watched = 1000 / (await medianMillis(3, (id) => callbacks.after(QUERIES, () => db.query(UPDATE, [id]))));
  console.log(`PGlite: ${alone.toFixed(0)} commits/s alone, ${watched.toPrecision(2)} with ${QUERIES} live queries`);
}

await measureLatency();
await measureCommits();
process.exit(0); // Closing would first drop each query's view.
