// The Notify page's retained channels, feeds and named subscriptions.
import { action, confirmed, get, poll, post, toast } from './app.js';
import { $, badge, button, el, fill, table } from './dom.js';
import { bytes, count } from './format.js';
import { watch } from './tail.js';

const database = () => $('#database').value;
let refresh;

async function drop(question, endpoint, fields) {
  const chosen = database();
  if (await confirmed(question, 'Drop')) {
    await post(endpoint, { ...fields, database: chosen });
    await refresh();
  }
}

const replay = (subject, channel, position) =>
  button('Replay', subject, action(() => watch(database(), channel, 'replay', position)));

const channels = table($('#retained'), 'Retained channels', (row) => row.channel, 'This database has no retained channel or feed.', [
  ['Channel', (row) => [row.channel, ' ', row.table == null ? null : badge(`feed of ${row.table}`)]],
  ['Keeps', (row) => row.retention],
  ['First', (row) => count(row.first_position), 'number'],
  ['Last', (row) => count(row.last_position), 'number'],
  ['Size', (row) => bytes(row.bytes), 'number'],
  ['', (row) => [
    row.retention === 'none' ? null : replay(row.channel, row.channel, 0),
    button('Drop', row.channel, action(() => drop(
      `Drop "${row.channel}", with all that it keeps and its named subscriptions?`, 'channel-drop', { channel: row.channel }))),
  ], 'actions'],
]);

const subscriptions = table($('#subscriptions'), 'Named subscriptions', (row) => `${row.channel}\0${row.name}`, 'No consumer has stored a position.', [
  ['Name', (row) => [row.name, el('div.muted', {}, row.channel == null ? 'an outside position' : `of ${row.channel}`)]],
  ['Position', (row) => count(row.position), 'number'],
  ['Behind', (row) => [row.lost ? badge(`${count(row.lost)} lost`, 'bad') : null, ' ', count(row.behind)], 'number'],
  ['', (row) => (row.channel == null ? null : [
    replay(`what ${row.name} has not processed of ${row.channel}`, row.channel, row.lost ? 0 : row.position),
    button('Drop', `subscription ${row.name} of ${row.channel}`, action(() => drop(
      `Forget the position of "${row.name}"? It would start again from the oldest notification that is kept.`,
      'subscription-drop', { channel: row.channel, name: row.name }))),
  ]), 'actions'],
]);

function show(data) {
  channels(data.channels);
  subscriptions(data.subscriptions);
  fill($('#retained-shown'), `${data.total > data.channels.length ? `${data.channels.length} of ${count(data.total)} ` : ''}in ${database()}`);
}

$('#create').onsubmit = action(async () => {
  const fields = Object.fromEntries(new FormData($('#create')));
  await post('channel-create', { ...fields, database: database() });
  $('#create').reset();
  toast(`Created ${fields.channel}.`);
  await refresh();
});

/** Begins once a database has been chosen. */
export function followRetained() {
  refresh = poll(() => get('retained', { database: database() }), show, () => 3000);
  $('#database').onchange = refresh;
}
