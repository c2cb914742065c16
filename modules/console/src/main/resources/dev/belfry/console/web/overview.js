import { get, poll } from './app.js';
import { chart } from './chart.js';
import { $, el, fact, fill, tiles } from './dom.js';
import { bytes, compact, count, percent, rate, seconds } from './format.js';

const commits = chart($('#commits'), compact, [['with rows', 'blue'], ['with notifications', 'amber']]);
const notifications = chart($('#notifications'), compact, [['sent', 'amber'], ['wake-ups', 'violet']]);
const latency = chart($('#latency'), seconds, [
  ['rows', 'blue'], ['p99', 'blue', [4, 4]], ['notify only', 'amber'], ['p99', 'amber', [4, 4]],
], { logarithmic: true });
const cache = chart($('#cache'), compact, [['hits per second', 'green'], ['misses', 'red']]);
let before;

/** The time within which a share of the commits between two histograms ended. */
function quantile(now, then, kind, share) {
  const buckets = now.map((row, i) => ({ ...row, commits: row.commits - then[i].commits })).filter((row) => row.kind === kind);
  const rank = share * buckets.at(-1).commits;
  if (!(rank > 0)) return null;
  const i = buckets.findIndex((bucket) => bucket.commits >= rank);
  const below = buckets[i - 1] ?? { seconds: 0, commits: 0 };
  const width = (buckets[i].seconds ?? below.seconds) - below.seconds;
  return below.seconds + (width * (rank - below.commits)) / (buckets[i].commits - below.commits);
}

function show(data) {
  const status = Object.fromEntries(data.status.map((row) => [row.name, row.value]));
  const now = { ...data, status, queue: data.queue[0] };
  const { queue } = now;
  const growth = (part, name) => before && rate(now[part][name], before[part][name], (now.millis - before.millis) / 1000);
  if (before) {
    const time = now.millis / 1000;
    commits(time, growth('status', 'commits'), growth('queue', 'commits'));
    notifications(time, growth('queue', 'notifications'), growth('queue', 'wakeups'));
    latency(time, ...['rows', 'notify'].flatMap((kind) => [0.5, 0.99].map((share) => quantile(now.latency, before.latency, kind, share))));
    cache(time, growth('status', 'cache_hits'), growth('status', 'cache_misses'));
  }

  const ailing = data.health.filter((part) => part.health !== 'up');
  const worst = ailing.some((part) => part.health === 'down') ? 'Down' : ailing.length ? 'Degraded' : 'Up';
  $('#health').hidden = !ailing.length;
  fill($('#health'), ...ailing.map((part) =>
    el(`p.note.${part.health === 'down' ? 'bad' : 'warn'}`, {}, `${part.component} is ${part.health}: ${part.reason}`)));
  const [slowest] = data.slowest;
  tiles($('#tiles'), [
    ['Health', worst, data.health.map((part) => part.component).join(', ')],
    ['Notifications/s', compact(growth('queue', 'notifications')), `${compact(queue.notifications)} in all`],
    ['Row commits/s', compact(growth('status', 'commits')), `${compact(status.commits)} in all`],
    ['Sessions', count(status.sessions), `${count(queue.listeners)} listening`],
    ['Queue', bytes(queue.head - queue.tail), `${percent(queue.usage)} of ${bytes(queue.capacity)}`],
    ['Longest lag', bytes(slowest?.lag_bytes ?? 0), slowest?.lag_bytes ? `session ${slowest.session}` : 'nobody is behind'],
    ['Heap', bytes(data.heap_bytes), `of ${bytes(data.heap_limit_bytes)}`],
  ]);
  fill($('#cache-size'), status.cache_bytes == null
    ? 'this index plugin has none' : `${bytes(status.cache_bytes)} of ${bytes(status.cache_limit_bytes)}`);
  const facts = $('#status');
  data.status.forEach(({ name, value }, i) => fill(facts.children[i] ?? facts.appendChild(el('div')), ...fact(name, value)));
  [...facts.children].slice(data.status.length).forEach((stale) => stale.remove());
  before = now;
}

/** Without an answer there are no figures, and health is not what it was. */
function retract(failure) {
  before = undefined;
  $('#health').hidden = true;
  tiles($('#tiles'), [['Health', failure.status === 503 ? 'Down' : 'Unknown', failure.message]]);
  fill($('#status'));
}

poll(() => get('overview'), show, () => 1000, retract);
