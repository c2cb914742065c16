// The Notify page's live tail. A replay skips nothing, so it waits after each screenful.
import { action, get, isPaused, post } from './app.js';
import { $, fill, table } from './dom.js';
import { clock, count, plural } from './format.js';

const KEPT = 200;
const HINTS = { channel: 'Channel to watch', pattern: 'A prefix and %, such as orders.%', replay: 'Retained channel' };
const form = $('#tail');
let current;

const show = table($('#heard'), 'Notifications heard', (row) => row.number, 'Watch a channel to see its notifications here, newest first.', [
  ['Time or position', (row) => (row.position ? count(row.position) : clock(row.millis))],
  ['Channel', (row) => row.channel],
  ['Sender', (row) => row.origin ?? String(row.sender), 'number'],
  ['Payload', (row) => row.payload, 'text.mono'],
]);

async function stop(reason = 'stopped') {
  const ended = current;
  current = null;
  $('#tail-stop').disabled = true;
  $('#tail-more').hidden = true;
  fill($('#tail-state'), reason);
  if (ended) await post('tail-stop', { tail: ended.tail }, { keepalive: true }).catch(() => {});
}

async function follow(mine) {
  let rows = [];
  let after = 0;
  show(rows);
  // It goes on asking while paused or hidden, or the server would take it for abandoned.
  while (current === mine) {
    try {
      const answer = await get('tail', { tail: mine.tail, limit: mine.limit, after: isPaused() ? Number.MAX_SAFE_INTEGER : after });
      if (current !== mine) return;
      if (!isPaused()) {
        after = answer.heard.at(-1)?.number ?? after;
        rows = [...answer.heard.reverse(), ...rows].slice(0, KEPT);
        show(rows);
        fill($('#tail-state'), `${plural(answer.count, 'notification')}${answer.count > KEPT ? `, newest ${KEPT} shown` : ''}`);
        $('#tail-more').hidden = mine.mode !== 'replay';
        $('#tail-more').ariaDisabled = after < mine.limit;
      }
      if (answer.error) await stop(`ended: ${answer.error}`);
    } catch (failure) {
      if (current === mine) await stop(failure.message);
    }
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}

function showMode() {
  form.position.hidden = form.mode.value !== 'replay';
  form.channel.placeholder = HINTS[form.mode.value];
}

export async function watch(database, channel, mode, position = 0) {
  $('#database').value = database;
  form.channel.value = channel;
  form.mode.value = mode;
  form.position.value = position;
  showMode();
  if (mode !== 'pattern') $('#send').channel.value = channel;
  const { tail } = await post('tail-start', { database, channel, mode, position });
  stop('starting');
  current = { tail, channel, mode, limit: KEPT };
  $('#tail-stop').disabled = false;
  $('#heard').scrollIntoView({ block: 'nearest' });
  follow(current);
}

show([]);
showMode();
form.mode.onchange = showMode;
form.onsubmit = action(() => watch($('#database').value, form.channel.value, form.mode.value, form.position.value || 0));
// A position means nothing in another database, so a replay ends there.
$('#database').addEventListener('change', action(async () => {
  const before = current;
  await stop('');
  show([]);
  if (before && before.mode !== 'replay') await watch($('#database').value, before.channel, before.mode);
}));
$('#tail-stop').onclick = () => stop();
$('#tail-more').onclick = () => {
  if ($('#tail-more').ariaDisabled !== 'true') current.limit += KEPT;
  $('#tail-more').ariaDisabled = true;
};
addEventListener('pagehide', () => stop());
