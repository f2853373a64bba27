import { expect, test } from 'vitest';
import { isRevisited, overrules } from '../../../src/core/assist/account/overruled.ts';
import { callHook } from '../../helpers/agents.js';
import { assistant, bash, tool, writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';

test.for([
  ['No, that is wrong. Use an index.', 'Done.', true],
  ['undo it please', 'Done.', true],
  ['不对，应该用索引', '已改。', true],
  ['把刚才的改动撤销吧', '已撤销。', true],
  ['the clocks are fine', 'You are right, I was wrong.', true],
  ['时钟没问题', '我之前的判断有误，原因是中间件。', true],
  ['no, also add a test', 'Added.', false],
  ['add an undo button', 'Added.', false],
  ['加一个撤销按钮', '已添加。', false],
  ['what is wrong with the total?', 'It is rounded twice.', false],
])('%s → %s overrules the turn before: %s', ([prompt, reply, expected]) => {
  expect(overrules(prompt, reply)).toBe(expected);
});

test.for([
  ['We keep logins in Redis because they expire.', 'Logins are in Postgres, and Redis is removed.', true],
  ['决定用 `moment`，因为大家熟悉', '已把 `moment` 换成 dayjs。', true],
  ['We keep logins in Redis because they expire.', 'Raised the Redis timeout. Moved the button.', false],
  ['We keep prices in cents because floats drift.', 'Moved the prices to their own table.', false],
])('%s is revisited by %s: %s', ([decision, later, expected]) => {
  expect(isRevisited(decision, later)).toBe(expected);
});

function setUp(...sessions) {
  const home = createHome();
  const cwd = home.repository('shop');
  const edit = (file) => tool('Edit', { file_path: `${cwd}/${file}` });
  const last = () => ['bump the version', edit('package.json'), assistant('It is 2.0.')];
  for (const [at, write] of [...sessions, last].entries())
    writeSession(home, write(edit), { cwd, gitBranch: 'main', time: Date.now() - (9 - at) * 3_600_000 });
  home.ok(['consolidate']);
  const call = (event, input) => callHook(home, event, { cwd, session_id: `new-${event}`, ...input }) ?? '';
  return {
    summary: home.json(['sessions']).at(-1).summary,
    blame: (file) => home.ok(['blame', file], { cwd }),
    context: home.ok(['context'], { cwd }),
    beforeEdit: (file) => call('PreToolUse', { tool_name: 'Edit', tool_input: { file_path: `${cwd}/${file}` } }),
    recall: (prompt) => call('UserPromptSubmit', { prompt }),
  };
}

test('a choice that the user rejected is told nowhere, and the rejection comes before an edit', () => {
  const { summary, context, beforeEdit } = setUp((edit) => [
    'speed up the price list',
    edit('price.ts'),
    assistant('I chose a cache in price.ts because the list rarely changes.'),
    'That is wrong, prices must never be cached. Add an index.',
    edit('index.sql'),
    assistant('The query now uses an index on sku.'),
  ]);
  expect(summary).toContain('Outcome: The query now uses an index on sku.');
  const note = beforeEdit('price.ts');
  expect(note).toContain('prices must never be cached');
  expect(summary + context + note).not.toContain('I chose');
});

test('a diagnosis that was retracted gives way to the one that followed', () => {
  const { recall } = setUp(() => [
    'Why is the webhook signature check failing?',
    assistant('The webhook signature fails because of clock skew between the servers.'),
    'the clocks are fine',
    assistant('I was wrong. The JSON middleware changes the body before it is hashed.'),
  ]);
  const text = recall('The webhook signature check is failing again');
  expect(text).toContain('JSON middleware');
  expect(text).not.toContain('skew');
});

const chooseRedis = (edit) => [
  'where should logins be kept? build it and commit',
  edit('login.ts'),
  assistant('We decided to keep logins in Redis because expiry comes for free.'),
  bash('git commit -am "Keep logins"', '[main 1a2b3c4] Keep logins'),
  assistant('Committed.'),
];

test('a report is not hidden by the sign-off after its commit', () => {
  const { summary, context, beforeEdit, blame } = setUp(chooseRedis);
  for (const text of [summary, blame('login.ts'), context, beforeEdit('login.ts')])
    expect(text).toContain('keep logins in Redis');
});

test('a decision is no longer told once a later session has moved away from it', () => {
  const { context, beforeEdit } = setUp(chooseRedis, (edit) => [
    'put the logins in Postgres',
    edit('login.ts'),
    assistant('Logins now live in Postgres, and Redis is removed.'),
  ]);
  expect(context + beforeEdit('login.ts')).not.toContain('keep logins in Redis');
});
