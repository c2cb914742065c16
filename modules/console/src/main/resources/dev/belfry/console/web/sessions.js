import { action, describe, disconnect, get, onTyped, poll, post, toast } from './app.js';
import { $, badge, button, el, fill, table, tiles } from './dom.js';
import { count, plural } from './format.js';

const TONES = { waiting: 'bad', 'in transaction': 'warn' };
const state = (row) => badge(row.state, TONES[row.state]);

async function cancel(row) {
  await post('cancel', { session: row.session });
  toast(`If session ${row.session} was running a statement, that is cancelled.`);
}

const actions = (row) => [
  row.state === 'idle' ? null : button('Cancel', `the statement of ${describe(row)}`, action(() => cancel(row).then(refresh))),
  button('Disconnect', describe(row), action(() => disconnect(row).then(refresh))),
];

const sessions = table($('#sessions'), 'Sessions', (row) => row.session, 'No session is here.', [
  ['Session', (row) => String(row.session), 'number'],
  ['Label', (row) => row.label, 'text'],
  ['Database', (row) => row.database],
  ['State', state],
  ['Waits for', (row) => row.waits_for.replaceAll(',', ', ')],
  ['', actions, 'actions'],
]);

/** Each session appears once, below the first of its blockers to be drawn. A cycle has no root. */
function forest(rows) {
  const drawn = new Set();
  function branch(row) {
    drawn.add(row);
    const waiters = rows.filter((other) => !drawn.has(other) && other.waits_for.split(',').includes(String(row.session)));
    waiters.forEach((waiter) => drawn.add(waiter));
    return el('li', {},
      el('div', {}, el('b', {}, `Session ${row.session}`), el('span', {}, row.label), state(row),
        row.waits_for ? el('span.muted', {}, `for ${row.waits_for.replaceAll(',', ', ')}`) : null, ...actions(row)),
      waiters.length ? el('ul', {}, ...waiters.map(branch)) : null);
  }
  return rows.flatMap((row) => (drawn.has(row) ? [] : [branch(row)]));
}

function show(data) {
  tiles($('#tiles'), [
    ['Sessions', count(data.total)],
    ['In a transaction', count(data.in_transaction + data.waiting)],
    ['Waiting for a lock', count(data.waiting)],
  ]);
  fill($('#waits'), ...(data.waits.length ? forest(data.waits) : [el('li.muted', {}, 'Nobody is waiting.')]));
  fill($('#shown'), `${count(data.sessions.length)} of ${plural(data.matching, 'session')}, busiest first`);
  sessions(data.sessions, $('#filter').value ? 'No session matches.' : undefined);
}

const refresh = poll(() => get('sessions', { filter: $('#filter').value }), show, () => 1000);
onTyped($('#filter'), refresh);
