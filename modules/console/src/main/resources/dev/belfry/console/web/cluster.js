import { action, confirmed, get, poll, post, toast } from './app.js';
import { $, badge, button, fill, table, tiles } from './dom.js';
import { count } from './format.js';

const ALONE = 'This engine runs alone. Start it with belfry.cluster to make it a member of a cluster.';

async function change(name, row, question, verb, done) {
  if (!(await confirmed(question, verb))) return;
  await post(name, { member: row.member });
  toast(done);
  await refresh();
}

const transfer = (row) => change('member-transfer', row,
  `Make ${row.member} the leader? The transactions and connections of this member end.`, 'Make leader', `${row.member} is the leader.`);

const remove = (row) => change('member-remove', row,
  `Remove ${row.member} from the cluster?`, 'Remove', `${row.member} is removed.`);

const actions = (row) => (row.changeable ? [
  button('Make leader', row.member, action(() => transfer(row))),
  button('Remove', row.member, action(() => remove(row))),
] : []);

const members = table($('#members'), 'Members', (row) => row.member, ALONE, [
  ['Member', (row) => row.member],
  ['Address', (row) => row.address],
  ['Role', (row) => badge(row.role, row.note ? 'bad' : row.role === 'leader' ? 'good' : '')],
  ['Entries behind', (row) => count(row.lag), 'number'],
  ['Note', (row) => row.note, 'text'],
  ['', actions, 'actions'],
]);

function show(data) {
  const health = data.health?.find((row) => row.component === 'cluster');
  tiles($('#tiles'), health ? [
    ['This member', data.node],
    ['Leader', data.leader || 'none'],
    ['Health', health.reason || health.health],
  ] : []);
  fill($('#hint'), health && !data.is_leader ? 'Members are changed on the leader’s console.' : '');
  $('#adding').hidden = !data.is_leader;
  members((data.members ?? []).map((row) => ({ ...row, changeable: data.is_leader && row.member !== data.node })));
}

$('#add').onsubmit = action(async ({ target: form }) => {
  const fields = Object.fromEntries(new FormData(form));
  await post('member-add', fields);
  toast(`${fields.member} is added.`);
  form.reset();
  await refresh();
});

const refresh = poll(() => get('cluster'), show, () => 1000);
