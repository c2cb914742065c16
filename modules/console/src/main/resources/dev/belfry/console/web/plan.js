// Draws what EXPLAIN (FORMAT JSON) gives: the tree of steps, and what a lone scan did.
import { $, badge, bar, el, fill, table, tiles } from './dom.js';
import { count, percent, plural, seconds } from './format.js';

/** An estimate that is out by this factor may well have chosen the wrong plan. */
const FAR_OFF = 10;
const SCAN_FIGURES = ['Primitive Scans', 'Pages Read', 'Entries', 'Table Lookups'];
const DRAWN = new Set(['Node Type', 'Plan Rows', 'Actual Rows', 'Actual Loops', 'Plans',
  'Workers', 'Coordinator', 'Leaves Read', ...SCAN_FIGURES]);

const workers = table($('#workers'), 'Workers', (row) => row.Worker, 'No worker ran.', [
  ['Worker', (row) => (row.Worker === 0 ? '0 (caller)' : String(row.Worker))],
  ['Leaves read', (row) => bar(row.share), 'grow'],
  ['Share', (row) => percent(row.share), 'number'],
  ['Leaves', (row) => count(row['Leaves Read']), 'number'],
  ['Primitive scans', (row) => count(row['Primitive Scans']), 'number'],
  ['Rows', (row) => count(row.Rows), 'number'],
]);

const stepsOf = (step) => [step, ...(step.Plans ?? []).flatMap(stepsOf)];

function showScan(scan) {
  $('#scan').hidden = $('#shares').hidden = !scan;
  if (!scan) return;
  tiles($('#scan'), [
    ...SCAN_FIGURES.map((name) => [name[0] + name.slice(1).toLowerCase(), count(scan[name])]),
    ['Workers', count(scan.Workers.length), scan.Workers.length > 1 ? scan.Coordinator : 'serial'],
  ]);
  workers(scan.Workers.map((row) => ({ ...row, share: row['Leaves Read'] / scan['Leaves Read'] || 0 })));
}

/** Both counts are those of one run of the step. */
function rowsOf({ 'Plan Rows': estimated, 'Actual Rows': actual, 'Actual Loops': loops }) {
  const parts = [estimated == null ? null : el('span.muted', {}, `${count(Math.round(estimated))} estimated`)];
  if (loops === 0) return [...parts, badge('never run')];
  if (actual == null) return parts;
  const factor = Math.max(1, estimated ?? actual, actual) / Math.max(1, Math.min(estimated ?? actual, actual));
  return [...parts, badge(plural(Math.round(actual), 'row'), factor >= FAR_OFF ? 'warn' : ''),
    loops > 1 ? el('span.muted', {}, `in each of ${count(loops)} runs`) : null];
}

function nodeOf(step) {
  const details = Object.entries(step).filter(([name]) => !DRAWN.has(name)).flatMap(([name, value]) =>
    [el('dt', {}, name), el('dd', {}, [value].flat().join(', '))]);
  return el('li', {},
    el('div', {}, el('b', {}, step['Node Type']), ...rowsOf(step)),
    details.length ? el('dl', {}, ...details) : null,
    step.Plans?.length ? el('ul', {}, ...step.Plans.map(nodeOf)) : null);
}

/** Shows a plan's JSON text, or hides the card if there is none. */
export function showPlan(json) {
  $('#plan').hidden = !json;
  if (!json) return;
  const [{ Plan: root, 'Execution Time': millis }] = JSON.parse(json);
  fill($('#plan-time'), millis == null ? 'Not run' : `Ran in ${seconds(millis / 1000)}`);
  $('#steps').replaceChildren(nodeOf(root));
  showScan(stepsOf(root).find((step) => step.Workers));
}
