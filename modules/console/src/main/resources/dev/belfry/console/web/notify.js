import { action, chooseDatabase, describe, disconnect, get, onTyped, poll, post, toast } from './app.js';
import { $, badge, bar, button, el, fact, fill, table, tiles } from './dom.js';
import { bytes, compact, count, percent, plural, rate } from './format.js';
import { followRetained } from './retained.js';
import { watch } from './tail.js';

/** Less than this is the ordinary lag of a listener that is reading. */
const SLOW_BYTES = 64 * 1024;
const TONES = { 'in transaction': 'warn', implicit: 'good', idle: 'good' };
const ends = el('div.ends');
let span = { tail: 0, head: 0 };
let before;
let channelsBefore;

function lane(row) {
  const at = (offset) => (span.head > span.tail ? Math.max(0, (100 * (offset - span.tail)) / (span.head - span.tail)) : 100);
  // Its own head is the one that its lag was measured against.
  const [done, pos, head] = [row.done_pos, row.pos, row.done_pos + row.lag_bytes].map(at);
  const mark = (kind, from, to) => el(`i.${kind}`, { style: { left: `${from}%`, width: to == null ? '' : `${to - from}%` } });
  const title = `donePos ${count(row.done_pos)}, pos ${count(row.pos)}`;
  return el('div.lane', { role: 'img', title, ariaLabel: title },
    mark('held', done, pos), mark('unread', pos, head), mark('pos', pos), mark('done-pos', done));
}

const drop = (row) => button('Disconnect', describe(row), action(() => disconnect(row).then(refresh)));

const listeners = table($('#listeners'), 'Listeners', (row) => row.session, 'No listener is here.', [
  ['Session', (row) => String(row.session), 'number'],
  ['Label', (row) => row.label],
  ['Channels', (row) => (row.database === 'belfry' ? '' : `${row.database}: `) + row.channels
    + (row.channel_count > 5 ? ` and ${count(row.channel_count - 5)} more` : '')],
  ['State', (row) => badge(row.state === 'implicit' ? 'at the head' : row.state, TONES[row.state])],
  [ends, lane, 'grow'],
  ['Lag', (row) => bytes(row.lag_bytes), 'number'],
  ['', drop, 'actions'],
]);

const channelKey = (row) => `${row.database}\0${row.channel}\0${row.pattern}`;
const channels = table($('#channels'), 'Channels', channelKey, 'Nothing has been sent or listened to.', [
  ['Channel', (row) => [(row.database === 'belfry' ? '' : `${row.database}: `) + row.channel, ' ', row.pattern ? badge('pattern') : null], 'text'],
  ['Share', (row) => (row.pattern ? null : bar(row.share))],
  ['Rate/s', (row) => (row.pattern ? '' : compact(row.rate)), 'number'],
  ['Sent', (row) => (row.pattern ? '' : compact(row.notifications)), 'number'],
  ['Listeners', (row) => count(row.listeners), 'number'],
  ['', (row) => button('Watch', row.channel, action(() => watch(row.database, row.channel, row.pattern ? 'pattern' : 'channel'))), 'actions'],
]);

function showChannels(data) {
  const elapsed = (data.millis - channelsBefore?.millis) / 1000;
  const earlier = new Map(channelsBefore?.channels.map((row) => [channelKey(row), row.notifications]));
  const rows = data.channels.map((row) => ({ ...row, rate: rate(row.notifications, earlier.get(channelKey(row)), elapsed) }));
  const total = rows.reduce((sum, row) => sum + row.rate, 0);
  rows.sort((a, b) => b.rate - a.rate);
  channels(rows.map((row) => ({ ...row, share: row.rate / total })));
  channelsBefore = data;
}

/** A card for each component that reports, such as a relay. */
function showComponents({ health, status }) {
  const others = health.filter((part) => part.component !== 'engine' && !(part.component === 'container' && part.health === 'up'));
  $('#components').hidden = !others.length;
  fill($('#components'), ...others.map(({ component, health: level, reason }) => el('section', {},
    el('div.head', {}, el('h2', {}, component), badge(reason ? `${level}: ${reason}` : level, { up: 'good', degraded: 'warn', down: 'bad' }[level])),
    el('dl.facts', {}, ...status.filter((row) => row.name.startsWith(`${component}_`))
      .map((row) => el('div', {}, ...fact(row.name.slice(component.length + 1), row.value)))))));
}

function show(data) {
  const [queue] = data.queue;
  const elapsed = before && (data.millis - before.millis) / 1000;
  const growth = (name) => compact(rate(queue[name], before?.queue[0][name], elapsed));
  tiles($('#tiles'), [
    ['Queue', bytes(queue.head - queue.tail), `${percent(queue.usage)} of ${bytes(queue.capacity)}, ${queue.queue}`],
    ['Listeners', count(queue.listeners), `${count(queue.dropped_listeners)} dropped as too slow`],
    ['Notifications/s', growth('notifications'), `${compact(queue.notifications)} in all`],
    ['Wake-ups/s', growth('wakeups'), `${growth('needless_wakeups')} needless`],
    ['Advanced unwoken/s', growth('direct_advancements'), `${queue.registry} registry`],
  ]);

  span = { tail: queue.tail, head: Math.max(queue.head, ...data.listeners.map((row) => row.done_pos + row.lag_bytes)) };
  fill(ends, el('span', {}, `tail ${count(span.tail)}`), el('span', {}, `head ${count(span.head)}`));
  const filtered = $('#filter').value !== '';
  listeners(data.listeners, filtered ? 'No listener matches.' : undefined);
  fill($('#shown'), `${count(data.listeners.length)} of ${plural(queue.listeners, 'listener')}, slowest first`);
  const [slowest] = data.listeners;
  $('#holder').hidden = filtered || !(slowest?.lag_bytes >= SLOW_BYTES);
  if (!$('#holder').hidden) {
    const why = slowest.state === 'in transaction' ? ' It cannot read until its transaction ends.' : '';
    fill($('#holder'), 'The tail is held by ', el('b', {}, describe(slowest)), `, which is ${bytes(slowest.lag_bytes)} behind.${why}`);
  }
  showComponents(data);
  before = data;
}

$('#send').onsubmit = action(async () => {
  const fields = Object.fromEntries(new FormData($('#send')));
  await post('send', { ...fields, database: $('#database').value });
  toast(`Sent on ${fields.channel}.`);
});

await chooseDatabase($('#database'));
followRetained();
poll(() => get('channels'), showChannels, () => 3000);
const refresh = poll(() => get('notify', { filter: $('#filter').value }), show, () => 1000, () => ($('#components').hidden = true));
onTyped($('#filter'), refresh);
