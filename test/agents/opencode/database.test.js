import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { createHome } from '../../helpers/home.js';

const START = Date.UTC(2026, 2, 2, 10);
const text = (words, more) => ({ type: 'text', text: words, ...more });
const tool = (name, input, state) => ({ type: 'tool', tool: name, state: { status: 'completed', input, ...state } });

/** A database that stays open for writing, as opencode's does. `say` gives a function that rewrites the message. */
function openDatabase(home, program = 'opencode') {
  const db = new Database(home.write(`.local/share/${program}/${program}.db`, ''));
  onTestFinished(() => db.close());
  db.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE session (id TEXT PRIMARY KEY, parent_id, directory, title, time_updated);
    CREATE TABLE message (id TEXT PRIMARY KEY, session_id, time_created, data);
    CREATE TABLE part (id TEXT PRIMARY KEY, message_id, session_id, time_created, time_updated, data)`);
  const run = (sql, ...values) => db.prepare(sql).run(...values);
  let count = 0;
  return {
    run,
    start: (id, cwd, parent = null) =>
      run('INSERT INTO session VALUES (?, ?, ?, ?, 0)', id, parent, cwd, 'New session - 1'),
    say(session, role, parts, more, time = START + (count + 1) * 1000) {
      const id = `m${++count}`;
      const write = (some, fields) => {
        const data = JSON.stringify({ role, time: { completed: time + 1 }, ...fields });
        run(
          'INSERT INTO message VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data',
          id,
          session,
          time,
          data,
        );
        for (const [index, part] of some.entries())
          run(
            'REPLACE INTO part VALUES (?, ?, ?, ?, ?, ?)',
            `${id}-${index}`,
            id,
            session,
            time,
            time,
            JSON.stringify(part),
          );
      };
      write(parts, more);
      return write;
    },
  };
}

const listPrompts = (home, session) =>
  home
    .json(['show', session])
    .timeline.flatMap(({ role, text, reaction, rewound }) => (role === 'user' ? [[text, reaction, rewound]] : []));

test.for(['opencode', 'kilo'])('%s: the person’s words, tools, subagents and compaction', (agent) => {
  const home = createHome();
  const { start, say } = openDatabase(home, agent);
  start('s1', '/code/shop');
  start('s2', '/code/shop', 's1');
  const rejected = 'The user rejected permission to use this specific tool call';
  const questions = [{ question: 'Which encoding?', options: [{ label: 'GBK' }] }];
  say('s1', 'user', [text('给导出加上 BOM'), text('MACHINE', { synthetic: true })]);
  say('s1', 'assistant', [
    tool('todowrite', { todos: [{ content: 'add a test', status: 'pending' }] }),
    tool('apply_patch', { patchText: '*** Update File: a.py\n*** Add File: b.py' }),
    tool('aml_search_memory', {}, { output: 'RECALLED' }),
    tool('question', { questions }, { metadata: { answers: [['UTF-8, always']] } }),
    tool(
      'bash',
      { command: 'rm x' },
      { status: 'error', error: `${rejected} with the following feedback: keep that file` },
    ),
  ]);
  say('s2', 'user', [text('look around')]);
  say('s1', 'assistant', [], { error: { name: 'MessageAbortedError' } });
  say('s1', 'user', [text('not like that')]);
  say('s1', 'assistant', [text('So far: the export')], { summary: true });
  home.ok(['ingest']);
  expect(listPrompts(home, 's1')).toEqual([
    ['给导出加上 BOM', null, false],
    ['> Which encoding?\nUTF-8, always', 'answer', false],
    ['keep that file', 'refusal', false],
    ['not like that', 'interruption', false],
  ]);
  const { timeline } = home.json(['show', 's1']);
  expect(timeline.filter(({ kind }) => kind === 'edit').map(({ target }) => target)).toEqual([
    '/code/shop/a.py',
    '/code/shop/b.py',
  ]);
  expect(timeline).toContainEqual(expect.objectContaining({ role: 'assistant', subagent: 's2', text: 'look around' }));
  expect(timeline.at(-1).role).toBe('summary');
  expect(JSON.stringify(timeline)).not.toMatch(/MACHINE|RECALLED/);
  expect(home.json(['sessions'])).toMatchObject([
    { agent, title: '给导出加上 BOM', todos: [{ content: 'add a test' }] },
  ]);
});

test('a turn is read while it is written, an undone one is marked, and a fork holds only its own', () => {
  const home = createHome();
  const { start, say, run } = openDatabase(home);
  start('s1', '/code/shop');
  say('s1', 'user', [text('run the tests')]);
  const rewrite = say('s1', 'assistant', [tool('bash', { command: 'pytest' }, { status: 'running' }), text('They')], {
    time: {},
  });
  home.ok(['ingest']);
  rewrite([tool('bash', { command: 'pytest' }, { output: 'no BOM', metadata: { exit: 1 } }), text('They fail.')]);
  say('s1', 'user', [text('wrong idea')]);
  home.ok(['ingest']);
  run("DELETE FROM message WHERE id = 'm3'");
  run("DELETE FROM part WHERE message_id = 'm3'");
  say('s1', 'user', [text('better idea')]);
  run("UPDATE session SET title = 'Tests'");
  home.ok(['ingest']);
  expect(home.json(['show', 's1']).timeline).toMatchObject([
    { text: 'run the tests', rewound: false },
    { target: 'pytest', failed: true, output: 'no BOM' },
    { text: 'They fail.', rewound: false },
    { text: 'wrong idea', rewound: true },
    { text: 'better idea', rewound: false },
  ]);
  expect(home.json(['sessions'])[0].title).toBe('Tests');

  start('fork', '/code/shop');
  say('fork', 'user', [text('run the tests')], {}, START + 1000);
  say('fork', 'user', [text('another way')]);
  home.ok(['ingest']);
  expect(listPrompts(home, 'fork')).toEqual([['another way', null, false]]);
});

test('an excluded project does not hold up the others, and is read once it is let in', () => {
  const home = createHome();
  const { start, say } = openDatabase(home);
  for (const name of ['bank', 'shop']) {
    start(name, `/code/${name}`);
    say(name, 'user', [text(`audit the ${name}`)]);
  }
  home.ok(['config', 'set', 'ingest.exclude', '/code/bank']);
  expect(home.json(['ingest']).sessions).toBe(1);
  expect(home.run(['doctor']).stdout).not.toContain('Unread');
  home.ok(['config', 'set', 'ingest.exclude', '/code/other']);
  expect(home.json(['ingest'])).toMatchObject({ sessions: 1, messages: 1 });
});

test('a purge names the database that holds the session, though a later one was read last', () => {
  const home = createHome();
  for (const program of ['opencode', 'kilo']) {
    const { start, say } = openDatabase(home, program);
    for (const name of ['first', 'second', 'third']) {
      start(`${program}-${name}`, `/code/${program}`);
      say(`${program}-${name}`, 'user', [text(`the ${name} task in ${program}`)]);
    }
  }
  const purge = (...target) => home.json(['purge', ...target, '--yes']).files;
  expect(purge('--matching', 'first task in kilo')).toEqual([home.resolve('.local/share/kilo/kilo.db')]);
  expect(purge('--session', 'opencode-second')).toEqual([home.resolve('.local/share/opencode/opencode.db')]);
});
