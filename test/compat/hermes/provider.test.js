import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createHome, ROOT } from '../../helpers/home.js';
import { need, TOOLS } from '../../helpers/needs.js';

const PYTHON = join(TOOLS, 'hermes', 'bin', 'python');
const START = ['initialize', ['one'], { platform: 'cli' }];

function install(context) {
  need(context, existsSync(PYTHON), 'Hermes');
  const home = createHome();
  home.ok(['install', 'hermes']);
  return home;
}

/** Calls are `[method, arguments, keywords]`. */
function drive(home, calls, env) {
  const input = JSON.stringify(
    [...calls, ['shutdown']].map(([name, args = [], keywords = {}]) => [name, args, keywords]),
  );
  const script = join(ROOT, 'test', 'helpers', 'drive-provider.py');
  const { status, stdout, stderr } = spawnSync(PYTHON, [script], {
    cwd: home.path,
    env: { ...home.env, ...env },
    input,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return { results: JSON.parse(stdout), stderr };
}

test('unasked recall needs stronger evidence than a search, and does not repeat itself', (context) => {
  const home = install(context);
  home.ok(['store', 'The billing project uses Postgres', '--importance', '1']);
  const asked = ['prefetch', ['Does billing use Postgres or MySQL?']];
  const { results } = drive(home, [
    START,
    ['prefetch', ['name ideas for my art project']],
    ['prefetch', ['谢谢']],
    asked,
    asked,
    ['handle_tool_call', ['memory_search', { query: 'project' }]],
    ['handle_tool_call', ['memory_list', {}]],
    ['handle_tool_call', ['memory_store', {}]],
    ['handle_tool_call', ['mirror_write', {}]],
  ]);
  expect(results.slice(1, 5)).toEqual(['', '', expect.stringContaining('uses Postgres'), '']);
  expect(results.slice(5, 9).map((text) => JSON.parse(text))).toMatchObject([
    [{ id: 1 }],
    [{ id: 1 }],
    { error: expect.stringContaining('content') },
    { error: expect.stringContaining('no tool') },
  ]);
});

test('without Hermes’s own files, turns and writes come from the calls; the end of a session teaches', (context) => {
  const home = install(context);
  drive(home, [
    START,
    ['sync_turn', ['记住：以后提交信息都用英文写', '好的']],
    ['on_memory_write', ['add', 'memory', 'The cache is on port 6379']],
    ['on_memory_write', ['replace', 'memory', 'The cache is on port 6380', { old_text: '6379' }]],
    ['on_memory_write', ['add', 'user', 'Likes tea']],
    ['on_memory_write', ['remove', 'user', '', { old_text: 'tea' }]],
    ['on_session_end', [[]]],
  ]);
  expect(home.json(['sessions'])).toMatchObject([{ session: 'one', messages: 2 }]);
  expect(
    home
      .json(['list'])
      .map(({ content }) => content)
      .sort(),
  ).toEqual(['The cache is on port 6380', expect.stringContaining('提交信息都用英文写')]);
});

test('secrets stay out by every call, and a cron job writes nothing', (context) => {
  const home = install(context);
  const secret = `数据库密码：Fake_pw_12345，请保密 sk-ant-api03-${'Fake0Key'.repeat(8)}`;
  home.write('.hermes/memories/USER.md', `file ${secret}`);
  const writes = [
    ['sync_turn', [secret, secret]],
    ['on_memory_write', ['add', 'user', `file ${secret}`]],
    ['on_memory_write', ['add', 'memory', `call ${secret}`]],
    ['handle_tool_call', ['memory_store', { content: secret }]],
  ];
  drive(home, [['initialize', ['job'], { platform: 'cron' }], ...writes]);
  expect(home.json(['stats'])).toMatchObject({ memories: 0, sessions: 0 });
  drive(home, [START, ...writes]);
  expect(home.search('请保密')).toHaveLength(5);
  expect([...home.storeFilesWith('Fake_pw_12345'), ...home.storeFilesWith('Fake0Key')]).toEqual([]);
});

test('when aml is missing, broken or stuck, the provider says why once and Hermes goes on', (context) => {
  const home = install(context);
  const turn = [
    START,
    ['system_prompt_block'],
    ['prefetch', ['deploy the shop']],
    ['sync_turn', ['a', 'b']],
    ['on_session_end', [[]]],
  ];
  const warningsOf = ({ stderr }) => stderr.split('\n').filter((line) => line.startsWith('Memory provider: '));
  home.write(home.db, 'not a database '.repeat(100));
  const damaged = drive(home, turn);
  expect(damaged.results.slice(1, 3)).toEqual(['', '']);
  expect(warningsOf(damaged)).toEqual([expect.stringContaining('is damaged')]);

  const pointAt = (script) =>
    home.write('.hermes/plugins/aml/aml.json', JSON.stringify({ command: process.execPath, args: [script] }));
  pointAt(home.write('crash.cjs', 'throw new Error("built for another Node")'));
  expect(warningsOf(drive(home, turn))).toEqual([expect.stringContaining('built for another Node')]);
  pointAt(home.write('stuck.cjs', 'process.stdin.resume()'));
  expect(warningsOf(drive(home, [START, ['prefetch', ['deploy']]]))).toEqual([
    expect.stringContaining('did not answer'),
  ]);
  rmSync(home.resolve('stuck.cjs'));
  const { results } = drive(home, [['is_available'], ['get_status_config', [{}]]], { PATH: home.folder('empty') });
  expect(results.slice(0, 2)).toEqual([
    false,
    { problem: expect.stringMatching(/stuck\.cjs no longer exists.*aml install hermes/) },
  ]);
});

test.for([
  ['no section', '# mine\nmodel: x\n', 'memory:\n  provider: aml'],
  [
    'other keys',
    'memory:\n    # limits\n    memory_char_limit: 3000 # more\nmodel: x\n',
    '    provider: aml\n    memory_char_limit',
  ],
  ['another provider', "memory:\r\n  provider: 'honcho' # paid\r\n", 'provider: aml #'],
  ['an empty value', "memory:\n  provider: ''\n  nudge_interval: 5\n", 'provider: aml #'],
  ['a flow map', 'memory: {memory_enabled: true}\n', '{provider: aml, memory_enabled: true}'],
])('install and uninstall keep a config.yaml with %s as it was', ([_, config, installed]) => {
  const home = createHome();
  const file = home.write('.hermes/config.yaml', config);
  home.ok(['install', 'hermes']);
  home.ok(['install', 'hermes']);
  expect(readFileSync(file, 'utf8')).toContain(installed);
  home.ok(['uninstall', 'hermes']);
  expect(readFileSync(file, 'utf8')).toBe(config);
  expect(existsSync(home.resolve('.hermes/plugins/aml/__init__.py'))).toBe(false);
});

test('uninstall takes Python’s cache and the folder with it, but no file of the user’s', () => {
  const home = createHome();
  const reinstall = () => {
    home.ok(['install', 'hermes']);
    home.write('.hermes/plugins/aml/__pycache__/connection.cpython-312.pyc', 'compiled');
    home.ok(['uninstall', 'hermes']);
    return readdirSync(home.resolve('.hermes/plugins'), { recursive: true });
  };
  home.folder('.hermes/plugins');
  expect(reinstall()).toEqual([]);
  home.write('.hermes/plugins/aml/notes.txt', 'mine');
  expect(reinstall()).toEqual(['aml', 'aml/notes.txt']);
});

test('install refuses a broken config.yaml, and follows the active profile', () => {
  const home = createHome();
  home.write('.hermes/config.yaml', 'model: [\nmemory:');
  expect(home.run(['install', 'hermes'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not valid YAML'),
  });
  expect(existsSync(home.resolve('.hermes/plugins'))).toBe(false);
  home.write('.hermes/active_profile', 'work\n');
  home.ok(['install', 'hermes']);
  expect(existsSync(home.resolve('.hermes/profiles/work/plugins/aml/plugin.yaml'))).toBe(true);
});
