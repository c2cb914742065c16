// The Indexes page's query box, with its results and plan.
import { action, get, post } from './app.js';
import { $, el, fill, table } from './dom.js';
import { plural, seconds } from './format.js';
import { isWatching, stopWatching, watch } from './live.js';
import { showPlan } from './plan.js';

const form = $('#query');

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
  stopWatching();
  $('#results-card').hidden = $('#plan').hidden = true;
  fill($('#problems'));
  fill($('#outcome'), 'Running…');
  try {
    const answer = await post('query', { ...Object.fromEntries(new FormData(form)), database: $('#database').value });
    fill($('#outcome'), `Done in ${seconds(answer.millis / 1000)}.`);
    fill($('#problems'), ...answer.warnings.map((warning) => el('p.note.warn', {}, warning)));
    $('#results').replaceChildren(...answer.results.flatMap(resultOf));
    const beside = answer.plan && answer.results.every(({ columns }) => columns.length <= 4);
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
$('#watch').onclick = () => {
  if (isWatching()) {
    stopWatching();
  } else if (form.reportValidity()) {
    $('#results-card').hidden = $('#plan').hidden = true;
    fill($('#problems'));
    fill($('#outcome'));
    watch(form.sql.value, $('#database').value).catch(showFailure);
  }
};
$('#cancel').onclick = action(() => post('query-cancel'));

// The text outlasts a reload, and so the login page that an expired login leads to.
form.sql.value ||= sessionStorage.getItem('sql') ?? '';
form.sql.oninput = () => sessionStorage.setItem('sql', form.sql.value);
action(followEarlierQuery)();
