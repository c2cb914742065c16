import { action, get, onTyped, poll, post, toast } from './app.js';
import { $, badge, button, el, fill } from './dom.js';

const APPLIES = { swap: 'by a swap', 'at once': 'at once', 'new sessions': 'to new sessions', restart: 'at a restart' };

/** One form for each setting. They are kept, so that an update takes nobody's typing away. */
const forms = new Map();

function formFor({ name, description }) {
  const field = el('input', { id: name, name: 'value', autocomplete: 'off', spellcheck: false });
  const problem = el('p.note.bad', { role: 'alert', hidden: true });
  const state = el('span.state');
  const send = (endpoint) => action(async () => {
    try {
      const [outcome] = await post(endpoint, { name, value: field.value });
      problem.hidden = true;
      field.value = field.defaultValue;
      toast(outcome.note);
    } catch (failure) {
      Object.assign(problem, { hidden: false, textContent: failure.message });
    }
    await refresh();
  });
  const save = el('button', { ariaLabel: `Save ${name}` }, 'Save');
  const reset = button('Reset', name, send('setting-reset'));
  const form = el('form.setting', { onsubmit: send('setting') },
    el('div', {}, el('label.mono', { htmlFor: name }, name), el('div.muted', {}, description)),
    el('div.fields', {}, field, save, reset), state, problem);

  function show(row) {
    const value = row.pending ?? row.value;
    if (field.value === field.defaultValue) field.value = value;
    field.defaultValue = value;
    field.placeholder = row.default;
    reset.disabled = row.source !== 'stored';
    fill(state, badge(row.source === 'start' ? 'given at the start' : row.source), ' ',
      row.pending == null ? el('span.muted', {}, APPLIES[row.applies]) : badge(`${row.value || 'empty'} until a restart`, 'warn'));
  }
  return { form, show };
}

function show(rows) {
  const wanted = $('#filter').value.trim().toLowerCase();
  const box = $('#settings');
  for (const [name, { form }] of forms) {
    if (!rows.some((row) => row.name === name) && forms.delete(name)) form.remove();
  }
  rows.forEach((row, i) => {
    if (!forms.has(row.name)) forms.set(row.name, formFor(row));
    const { form, show: update } = forms.get(row.name);
    if (box.children[i] !== form) box.insertBefore(form, box.children[i] ?? null);
    form.hidden = !`${row.name} ${row.description}`.toLowerCase().includes(wanted);
    update(row);
  });
  const pending = rows.filter((row) => row.pending != null).map((row) => row.name);
  $('#pending').hidden = !pending.length;
  fill($('#pending'), `Waiting for a restart: ${pending.join(', ')}.`);
}

const refresh = poll(() => get('settings'), show, () => 3000);
onTyped($('#filter'), refresh);
