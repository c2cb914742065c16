import { action, confirmed, get, poll, post, toast } from './app.js';
import { $, badge, button, el, fill, table } from './dom.js';
import { bytes, count } from './format.js';

const MAX_JAR_BYTES = 64 << 20;
const TONES = { 'in use': 'good', 'handing over': 'warn', failed: 'bad', missing: 'bad', unresolved: 'bad', refused: 'bad', running: 'good', stopped: 'warn' };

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

/** A refusal stays beside the forms until the next attempt. */
async function deploy(...request) {
  $('#refusal').hidden = true;
  try {
    toast((await post(...request)).outcome);
    $('#upload').reset();
  } catch (failure) {
    Object.assign($('#refusal'), { hidden: false, textContent: failure.message });
  }
  await refresh();
}

const deployButton = (verb, name, question, endpoint) =>
  button(verb, name, action(async () => (await confirmed(question, verb)) && deploy(endpoint, { name })));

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

const extensions = table($('#extensions'), 'SQL extensions', (row) => row.plugin, 'None.', [
  ['Extension', (row) => el('b', {}, row.plugin), 'text'],
  ['State', (row) => badge(row.state, TONES[row.state])],
  ['Bundle', (row) => [`${row.bundle} ${row.version}`, row.note ? el('div.muted', {}, row.note) : null], 'text'],
]);

const jars = table($('#jars'), 'Deployed bundles', (row) => row.file || row.bundle, 'The deploy folder is empty.', [
  ['Bundle', (row) => [el('b', {}, row.bundle), ` ${row.version}`, row.note ? el('div.muted', {}, row.note) : null], 'text'],
  ['State', (row) => badge(row.state, TONES[row.state])],
  ['File', (row) => row.file],
  ['', ({ bundle, file, previous }) => [
    previous ? deployButton('Roll back', bundle, `Go back to version ${previous} of ${bundle}?`, 'rollback') : null,
    file ? deployButton('Uninstall', file, `Uninstall ${bundle || file}, and take its jar out of the deploy folder?`, 'uninstall') : null,
  ], 'actions'],
]);

function progressOf({ slot, plugin, running, progress, error }, serving) {
  if (running) {
    followed.add(slot);
    return el('div.fields', {}, `Swapping to ${plugin}`,
      el('progress', { ariaLabel: 'Progress of the swap', ...(progress > 0 && { value: progress }) }),
      button('Cancel', `the ${slot} swap`, action(() => post('swap-cancel', { slot }))));
  }
  if (!error && serving !== plugin) followed.delete(slot); // Somebody has swapped again.
  if (!followed.has(slot)) return null;
  return error ? el('p.note.bad', {}, error) : el('p.note.good', {}, `Swapped to ${plugin}.`);
}

function show(data) {
  swapping = data.swaps.some((row) => row.running);
  for (const [slot, rows] of slots) {
    const candidates = data.plugins.filter((row) => row.slot === slot);
    const serving = candidates.find((row) => row.state === 'in use')?.plugin;
    rows(candidates);
    fill($(`#${slot} .swap`), ...data.swaps.filter((row) => row.slot === slot).map((row) => progressOf(row, serving)));
  }
  extensions(data.extensions);
  jars(data.deployed);
}

$('#upload').onsubmit = action(async () => {
  const [jar] = $('#upload').jar.files;
  if (jar.size > MAX_JAR_BYTES) throw new Error(`${jar.name} has ${bytes(jar.size)}, and the limit is ${bytes(MAX_JAR_BYTES)}.`);
  await deploy(`upload?${new URLSearchParams({ file: jar.name })}`, {}, { body: jar, headers: { 'Content-Type': 'application/java-archive' } });
});

$('#install').onsubmit = action(() => deploy('install', Object.fromEntries(new FormData($('#install')))));

const refresh = poll(() => get('plugins'), show, () => (swapping ? 200 : 1000));
