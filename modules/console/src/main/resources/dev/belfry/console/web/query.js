// The Indexes page's query box, with its results and plan.
import { action, get, post } from './app.js';
import { $, bar, el, fill, table, tiles } from './dom.js';
import { count, percent, plural, seconds } from './format.js';

const form = $('#query');

const workers = table($('#workers'), 'Workers', (row) => row.worker, 'No worker ran.', [
  ['Worker', (row) => (row.worker === '0' ? '0 (caller)' : row.worker)],
  ['Leaves read', (row) => bar(row.share), 'grow'],
  ['Share', (row) => percent(row.share), 'number'],
  ['Leaves', (row) => count(row.leaves_read), 'number'],
  ['Primitive scans', (row) => count(row.primitive_scans), 'number'],
  ['Rows', (row) => count(row.rows), 'number'],
]);

function resultOf({ tag, columns, types, rows, count: total }) {
  const caption = el('p.muted', {}, tag + (rows.length < total ? `: the first ${plural(rows.length, 'row')}` : ''));
  if (!columns.length) return [caption];
  const box = el('div.scroll');
  table(box, 'Result', (_, index) => index, 'No rows.', columns.map((name, i) => [
    name || '?',
    (row) => row[i] ?? el('span.null', {}, 'NULL'),
    /^(int\d|float\d|numeric)$/.test(types[i]) ? 'number' : 'value',
  ]))(rows);
  return [box, caption];
}

function showPlan(plan) {
  $('#plan').hidden = !plan;
  if (!plan) return;
  const [scan] = plan.scans;
  $('#scan').hidden = $('#shares').hidden = !scan;
  fill($('#steps'), plan.steps.join('\n'));
  if (scan) {
    tiles($('#scan'), [
      ['Primitive scans', count(scan.primitive_scans)],
      ['Pages read', count(scan.pages_read)],
      ['Entries', count(scan.entries)],
      ['Table lookups', count(scan.table_lookups)],
      ['Workers', scan.workers, scan.workers > 1 ? scan.coordinator : 'serial'],
    ]);
    workers(plan.workers.map((row) => ({ ...row, share: row.leaves_read / scan.leaves_read || 0 })));
  }
}

function showFailure(failure) {
  fill($('#problems'), el('p.note.bad', {}, `${failure.code ? `${failure.code}: ` : ''}${failure.message}`));
  if (failure.statements) {
    const { statements, settled } = failure;
    fill($('#outcome'), `${plural(statements, 'statement')} ran before the failure. ${!settled ? 'Nothing was kept.'
      : `What was committed up to statement ${settled} is kept${settled < statements ? ', and the rest is rolled back' : ''}.`}`);
    $('#results').replaceChildren(...failure.results.flatMap(resultOf));
    Object.assign($('#results-card'), { hidden: false, className: '' });
  }
  if (failure.position) {
    // The server counts characters, and the text box UTF-16 units.
    const at = [...form.sql.value].slice(0, failure.position - 1).join('').length;
    form.sql.focus();
    form.sql.setSelectionRange(at, at + form.sql.value.slice(at).match(/^\S*/)[0].length);
  }
}

function showRunning(running) {
  $('#cancel').disabled = !running;
  $('#run').ariaDisabled = running;
}

/** A query that was begun before this page was loaded can still be cancelled. */
async function followEarlierQuery() {
  let { sql } = await get('query');
  if (sql == null || !$('#cancel').disabled) return;
  form.sql.value ||= sql;
  showRunning(true);
  fill($('#outcome'), 'Your last query is still running…');
  try {
    while (sql != null) {
      await new Promise((resolve) => setTimeout(resolve, 500));
      ({ sql } = await get('query'));
    }
    fill($('#outcome'), 'Your last query has ended.');
  } finally {
    showRunning(false);
  }
}

form.onsubmit = action(async () => {
  if (!$('#cancel').disabled) return;
  showRunning(true);
  $('#results-card').hidden = $('#plan').hidden = true;
  fill($('#problems'));
  fill($('#outcome'), 'Running…');
  try {
    const answer = await post('query', { ...Object.fromEntries(new FormData(form)), database: $('#database').value });
    fill($('#outcome'), `Done in ${seconds(answer.millis / 1000)}.`);
    fill($('#problems'), ...answer.warnings.map((warning) => el('p.note.warn', {}, warning)));
    $('#results').replaceChildren(...answer.results.flatMap(resultOf));
    const beside = answer.plan && answer.results[0].columns.length <= 4;
    Object.assign($('#results-card'), { hidden: !answer.results.length, className: beside ? 'narrow' : '' });
    $('#plan').className = beside ? 'wide' : '';
    showPlan(answer.plan);
  } catch (failure) {
    fill($('#outcome'));
    showFailure(failure);
  } finally {
    showRunning(false);
    dispatchEvent(new Event('queried'));
  }
});
form.sql.onkeydown = (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
$('#cancel').onclick = action(() => post('query-cancel'));

// The text outlasts a reload, and so the login page that an expired login leads to.
form.sql.value ||= sessionStorage.getItem('sql') ?? '';
form.sql.oninput = () => sessionStorage.setItem('sql', form.sql.value);
action(followEarlierQuery)();
