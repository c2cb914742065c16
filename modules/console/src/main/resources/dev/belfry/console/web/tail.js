// The Notify page's live tail.
import { action, get, isPaused, post } from './app.js';
import { $, fill, table } from './dom.js';
import { clock, plural } from './format.js';

const KEPT = 200;
const form = $('#tail');
let current;

const show = table($('#heard'), 'Notifications heard', (row) => row.number, 'Watch a channel to see its notifications here, newest first.', [
  ['Heard', (row) => clock(row.millis)],
  ['Channel', (row) => row.channel],
  ['Sender', (row) => String(row.sender), 'number'],
  ['Payload', (row) => row.payload, 'text.mono'],
]);

async function stop(reason = 'stopped') {
  const ended = current;
  current = null;
  $('#tail-stop').disabled = true;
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
      const answer = await get('tail', { tail: mine.tail, after: isPaused() ? Number.MAX_SAFE_INTEGER : after });
      if (current !== mine) return;
      if (!isPaused()) {
        after = answer.heard.at(-1)?.number ?? after;
        rows = [...answer.heard.reverse(), ...rows].slice(0, KEPT);
        show(rows);
        fill($('#tail-state'), `${plural(answer.count, 'notification')} on ${mine.channel}${answer.count > KEPT ? `, newest ${KEPT} shown` : ''}`);
      }
      if (answer.error) await stop(`ended: ${answer.error}`);
    } catch (failure) {
      if (current === mine) await stop(failure.message);
    }
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}

export async function watch(database, channel) {
  $('#database').value = database;
  form.channel.value = channel;
  $('#send').channel.value ||= channel;
  const { tail } = await post('tail-start', { database, channel });
  stop('starting');
  current = { tail, channel };
  $('#tail-stop').disabled = false;
  follow(current);
}

show([]);
form.onsubmit = action(() => watch($('#database').value, form.channel.value));
$('#tail-stop').onclick = () => stop();
addEventListener('pagehide', () => stop());
