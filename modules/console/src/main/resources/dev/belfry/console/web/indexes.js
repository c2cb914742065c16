import { action, chooseDatabase, get, onTyped, poll, post } from './app.js';
import { $, badge, button, el, fill, table } from './dom.js';
import { bytes, count, plural } from './format.js';
import './query.js';

const verdicts = new Map();
const keyOf = (row) => `${$('#database').value}\0${row.table}\0${row.index}\0${row.oid}`;
let trees = [];

/** A bar for each level, from the root down, as wide as the logarithm of its estimated pages. */
function shape({ height, leaves, pages }) {
  const levels = Array.from({ length: height }, (_, level) => (height > 1 ? leaves ** (level / (height - 1)) : 1));
  const title = `${plural(height, 'level')}, ${pages ? `${count(pages - leaves)} inner pages, ` : ''}${count(leaves)} leaves`;
  return el('div.shape', { role: 'img', title, ariaLabel: title },
    ...levels.map((size) => el('i', { style: { width: `${Math.min(100, 8 + 18 * Math.log10(size))}%` } })));
}

async function check(row) {
  const key = keyOf(row);
  const note = (...verdict) => {
    verdicts.set(key, verdict);
    indexes(trees);
  };
  if (verdicts.get(key)?.[0] === 'checking') return;
  note('checking');
  try {
    const { faults } = await post('check', { database: $('#database').value, schema: row.schema, table: row.name, index: row.index });
    note(...(faults.length ? [plural(faults.length, 'fault'), 'bad'] : ['sound', 'good']));
    fill($('#faults'), faults.join('\n'));
    $('#faults').hidden = !faults.length;
  } catch (failure) {
    note('not checked', 'warn');
    throw failure;
  }
}

const indexes = table($('#indexes'), 'Indexes', keyOf, 'There are no tables here. Create one below, or use table:import in the shell.', [
  ['Table', (row) => (row.primary ? el('b', {}, row.table) : el('span.muted', {}, row.table))],
  ['Index', (row) => [row.index, ' ', row.primary ? badge('primary') : row.unique ? badge('unique') : null]],
  ['Keys', (row) => row.keys || 'row id'],
  ['Entries', (row) => count(row.entries), 'number'],
  ['Size', (row) => bytes(row.bytes), 'number'],
  ['Shape', (row) => (row.height && row.leaves ? shape(row) : null)],
  ['Levels', (row) => count(row.height), 'number'],
  ['Leaves', (row) => count(row.leaves), 'number'],
  ['Per leaf', (row) => count(row.leaves ? Math.round(row.entries / row.leaves) : null), 'number'],
  ['', (row) => [verdicts.has(keyOf(row)) ? badge(...verdicts.get(keyOf(row))) : null, ' ',
    button('Check', row.index, action(() => check(row)))], 'actions'],
]);

const rules = table($('#rules'), 'Constraints, triggers and privileges', (row) => `${row.table}\0${row.kind}\0${row.name}`, 'These tables have none.', [
  ['Table', (row) => row.table],
  ['Name', (row) => row.name],
  ['Kind', (row) => badge(row.kind)],
  ['Details', (row) => row.details],
]);

const objects = table($('#objects'), 'Schemas, views and sequences', (row) => `${row.kind}\0${row.name}`, 'None has that in its name.', [
  ['Name', (row) => row.name],
  ['Kind', (row) => badge(row.kind)],
  ['Owner', (row) => row.owner],
]);

function show(data) {
  rules(data.rules);
  objects(data.objects);
  trees = data.indexes;
  indexes(trees, $('#filter').value ? 'No table has that in its name.' : undefined);
  const listed = trees.filter((row) => row.primary).length;
  const size = bytes(trees.reduce((sum, row) => sum + (row.bytes ?? 0), 0));
  fill($('#summary'), `${listed < data.tables ? `${listed} of ` : ''}${plural(data.tables, 'table')}, ${size}`);
}

await chooseDatabase($('#database'));
const refresh = poll(() => get('indexes', { database: $('#database').value, filter: $('#filter').value }), show, () => 3000);
onTyped($('#filter'), refresh);
$('#database').onchange = refresh;
addEventListener('queried', refresh);
