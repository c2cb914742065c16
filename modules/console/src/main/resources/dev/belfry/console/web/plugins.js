import { action, confirmed, get, poll, post, toast } from './app.js';
import { $, badge, button, el, fill, table } from './dom.js';
import { bytes, count } from './format.js';

const MAX_JAR_BYTES = 64 << 20;
const TONES = { 'in use': 'good', 'handing over': 'warn', failed: 'bad', missing: 'bad', unresolved: 'bad' };

/** The slots whose swap this page has seen running or begun, and so reports the end of. */
const followed = new Set();
let swapping = false;

async function swap({ slot, plugin }) {
  const question = `Copy all data to the index plugin "${plugin}"? Commits go on meanwhile.`;
  if (slot !== 'index' || await confirmed(question, 'Swap')) {
    await post('swap', { slot, plugin });
    followed.add(slot);
    await refresh();
  }
}

async function remove(file) {
  if (await confirmed(`Remove ${file}? Its bundle is uninstalled, and its file deleted.`, 'Remove')) {
    await post('upload-remove', { file });
    await refresh();
  }
}

const slots = ['queue', 'registry', 'index', 'scan'].map((slot) => [slot,
  table($(`#${slot} .scroll`), `The ${slot} plugins`, (row) => `${row.plugin} ${row.bundle} ${row.version}`, 'None.', [
    ['Plugin', (row) => el('b', {}, row.plugin)],
    ['State', (row) => badge(row.state, TONES[row.state])],
    ['Bundle', (row) => [el('span', { title: row.version }, `${row.bundle} ${row.version.replace(/^(\d+\.\d+\.\d+).*/, '$1')}`),
      row.note ? el('div.muted', {}, row.note) : null], 'text'],
    ['Leases', (row) => (row.state === 'in use' ? count(row.leases) : ''), 'number'],
    ['', (row) => (['available', 'failed'].includes(row.state)
      ? button('Swap to', `${slot} ${row.plugin}`, action(() => swap(row))) : null), 'actions'],
  ])]);

const jars = table($('#jars'), 'Deployed bundles', (row) => row.file, 'The deploy folder is empty.', [
  ['File', (row) => row.file],
  ['Size', (row) => bytes(row.bytes), 'number'],
  ['Bundle', (row) => (row.state.startsWith('running') ? badge(row.state, 'good')
    : [badge(row.state, 'warn'), el('span.muted', {}, ' If this lasts, the server\'s log says why.')]), 'text'],
  ['', (row) => button('Remove', row.file, action(() => remove(row.file))), 'actions'],
]);

function progressOf({ slot, plugin, running, progress, error }) {
  if (running) {
    followed.add(slot);
    return el('div.fields', {}, `Swapping to ${plugin}`,
      el('progress', { ariaLabel: 'Progress of the swap', ...(progress > 0 && { value: progress }) }),
      button('Cancel', `the ${slot} swap`, action(() => post('swap-cancel', { slot }))));
  }
  if (!followed.has(slot)) return null;
  return error ? el('p.note.bad', {}, error) : el('p.note.good', {}, `Swapped to ${plugin}.`);
}

function show(data) {
  swapping = data.swaps.some((row) => row.running);
  for (const [slot, rows] of slots) {
    rows(data.plugins.filter((row) => row.slot === slot));
    fill($(`#${slot} .swap`), ...data.swaps.filter((row) => row.slot === slot).map(progressOf));
  }
  jars(data.jars);
}

$('#upload').onsubmit = action(async () => {
  const [jar] = $('#upload').jar.files;
  if (jar.size > MAX_JAR_BYTES) throw new Error(`${jar.name} has ${bytes(jar.size)}, and the limit is ${bytes(MAX_JAR_BYTES)}.`);
  await post(`upload?${new URLSearchParams({ file: jar.name })}`, {}, { body: jar, headers: { 'Content-Type': 'application/java-archive' } });
  $('#upload').reset();
  toast(`${jar.name} is in the deploy folder.`);
  await refresh();
});

const refresh = poll(() => get('plugins'), show, () => (swapping ? 200 : 1000));
