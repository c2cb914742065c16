// A query's result that changes as you look.
import { get, isPaused, post } from './app.js';
import { $, el, fill, table } from './dom.js';
import { clock, plural } from './format.js';

const READ_EVERY_MILLIS = 200;

/** The id of the live table that is shown. */
let current = null;

export const isWatching = () => current != null;

export function stopWatching() {
  if (current == null) return;
  post('live-stop', { live: current }, { keepalive: true }).catch(() => {}); // It also ends by itself.
  current = null;
  fill($('#watch'), 'Watch');
  $('#results .badge')?.replaceWith('Stopped. ');
}

/** Shows a query's result until it is stopped. It fails as the query does, now or later. */
export async function watch(sql, database) {
  const { live, columns } = await post('live-start', { sql, database });
  stopWatching();
  current = live;
  fill($('#watch'), 'Stop watching');
  const box = el('div.scroll.live');
  const summary = el('span', {}, 'Running…');
  const show = table(box, 'Live result', (row) => JSON.stringify(row), 'No rows.', columns.map((name, i) => [
    name || '?', (row) => row[i] ?? el('span.null', {}, 'NULL'), 'value',
  ]));
  $('#results').replaceChildren(box, el('p.muted', {}, el('span.badge.good', {}, 'live'), ' ', summary));
  Object.assign($('#results-card'), { hidden: false, className: '' });
  try {
    for (let after = 0; current === live;) {
      // A paused page still asks, so that its table is not taken for abandoned.
      const { version, rows, count } = await get('live', { live, after });
      if (rows && current === live && !isPaused()) {
        show(rows);
        fill(summary, `${plural(count, 'row')}${rows.length < count ? `, the first ${rows.length} shown` : ''}. Changed at ${clock(Date.now())}.`);
        after = version;
      }
      await new Promise((resolve) => setTimeout(resolve, isPaused() ? 10 * READ_EVERY_MILLIS : READ_EVERY_MILLIS));
    }
  } catch (failure) {
    if (current !== live) return;
    stopWatching();
    throw failure;
  }
}

addEventListener('pagehide', stopWatching);
