// What every page shares: calls to the server, polling, messages and the header's buttons.
import { $, el, fill } from './dom.js';

const API = '/belfry/api/';
const token = $('meta[name=csrf-token]').content;
let paused = false;
let toastTimer;

/** What has gone wrong with each of a page's polls. */
const troubles = new Map();

async function request(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    throw new Error('The server does not answer.');
  }
  if (response.status === 401) location.reload();
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), answer, { status: response.status });
  return answer;
}

export const get = (name, fields = {}) => request(`${API}${name}?${new URLSearchParams(fields)}`);

export const post = (name, fields = {}, options = {}) =>
  request(name.startsWith('/') ? name : API + name, {
    method: 'POST', body: new URLSearchParams(fields), ...options,
    headers: { 'X-CSRF-Token': token, ...options.headers },
  });

export function toast(text, failed = false) {
  Object.assign($('#toast'), { textContent: text, className: failed ? 'bad' : '' });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($('#toast').textContent = ''), failed ? 12000 : 4000);
}

/** Wraps an event's handler, so that its failure is shown. */
export const action = (work) => async (event) => {
  event?.preventDefault();
  try {
    await work(event);
  } catch (failure) {
    toast(failure.message, true);
  }
};

export function confirmed(question, verb) {
  const dialog = $('#confirm');
  $('#question').textContent = question;
  dialog.querySelector('[value=yes]').textContent = verb;
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === 'yes')));
}

/**
 * Shows what load returns, again and again while the page is visible and not paused. Returns the
 * function that does so at once. An answer that a later request has overtaken is dropped. After a
 * failure, retract takes back what is no longer known to be true.
 */
export function poll(load, show, millis, retract = () => {}) {
  let timer;
  let latest = 0;
  async function refresh() {
    const mine = ++latest;
    clearTimeout(timer);
    let trouble = '';
    try {
      const data = await load();
      if (mine === latest) show(data);
    } catch (failure) {
      trouble = `${failure.message} What is shown may be out of date.`;
      if (mine === latest) retract(failure);
    }
    if (mine === latest) {
      const first = [...troubles.set(load, trouble).values()].find(Boolean);
      fill($('#trouble'), first);
      $('#trouble').hidden = !first;
      timer = setTimeout(tick, millis());
    }
  }
  function tick() {
    if (paused || document.hidden) timer = setTimeout(tick, 250);
    else refresh();
  }
  refresh();
  return refresh;
}

export const isPaused = () => paused;

/** Calls back when the typing in a field has paused. */
export function onTyped(field, callback) {
  let timer;
  field.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(callback, 200);
  };
}

/** Keeps a choice filled with the databases. The default one is there even while they cannot be read. */
export async function chooseDatabase(select) {
  function show(names) {
    const chosen = select.value;
    fill(select, ...names.map((name) => el('option', { value: name }, name)));
    select.value = [chosen, 'belfry', names[0]].find((name) => names.includes(name));
    if (chosen && select.value !== chosen) select.dispatchEvent(new Event('change'));
  }
  show(['belfry']);
  const refresh = poll(() => get('databases'), show, () => 3000);
  addEventListener('queried', refresh);
  await refresh();
}

export const describe = (row) => `session ${row.session}${row.label ? ` “${row.label}”` : ''}`;

export async function disconnect(row) {
  if (await confirmed(`Disconnect ${describe(row)}? Its transaction is rolled back, and it loses what it has not read.`, 'Disconnect')) {
    await post('disconnect', { session: row.session });
    toast(`Session ${row.session} is disconnected.`);
  }
}

async function logOut() {
  await post('/logout');
  sessionStorage.clear();
  location.assign('/');
}

$('#pause').onclick = () => {
  paused = !paused;
  $('#pause').textContent = paused ? 'Resume updates' : 'Pause updates';
};
$('#logout').onclick = action(logOut);
if (location.hash === '#logout') {
  history.replaceState(null, '', location.pathname);
  action(async () => (await confirmed('Log out of the console?', 'Log out')) && logOut())();
}
