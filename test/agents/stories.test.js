import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { getReader } from '../../src/core/agents/agents.ts';
import { listPaths, mutate } from '../faults/mutate.js';
import { createHome } from '../helpers/home.js';
import { needShared } from '../helpers/needs.js';
import { ERROR, openStory, TOLD_AGENTS } from './stories.js';

const STEERING = ['keep it short', 'steering', false];
const REFUSAL = ['stay offline', 'refusal', false];
const REWOUND = ['wrong idea', null, true];
/** What each agent's format can tell, after the first prompt. */
const LATER_PROMPTS = {
  qwen: [STEERING, REWOUND],
  copilot: [STEERING, REFUSAL],
  kimi: [STEERING, REFUSAL, REWOUND],
  pi: [STEERING, REWOUND],
  cursor: [],
  cline: [],
};

test.for(TOLD_AGENTS)('work in %s, read as it grows, is where we left off', (agent) => {
  const home = createHome();
  const cwd = home.repository('商店 app');
  const { records, write } = openStory(home, agent, cwd);
  // The first reading ends between a call and its result.
  write(records.slice(0, records.findIndex((record) => JSON.stringify(record).includes('pytest')) + 1));
  expect(home.json(['ingest', '--agent', agent])).toMatchObject({ sessions: 1, skipped: [] });
  const file = write();
  const told = home.ok(['context'], { cwd });
  expect(told).toContain('The export has a BOM now.');
  expect(told).toContain('Files edited: export.py');
  expect(told).not.toContain('middle of a turn');
  if (/qwen|kimi|cursor/.test(agent)) expect(told).toContain('Open to-do: add a test');

  const { timeline } = home.json(['show', 's1']);
  const prompts = timeline.filter(({ role }) => role === 'user');
  expect(prompts.map(({ text, reaction, rewound }) => [text, reaction, rewound])).toEqual([
    ['给导出加上 BOM', null, false],
    ...LATER_PROMPTS[agent],
  ]);
  expect(timeline.filter(({ role }) => role === 'assistant')).toMatchObject([
    { text: 'The export has a BOM now.', phase: 'final' },
  ]);
  // Cursor records neither results nor compactions.
  if (agent !== 'cursor') {
    expect(timeline).toContainEqual(expect.objectContaining({ target: 'pytest', failed: true, output: ERROR }));
    expect(timeline).toContainEqual(expect.objectContaining({ role: 'summary', text: 'So far: the export' }));
  }
  expect(JSON.stringify(timeline)).not.toMatch(/MACHINE|RECALLED/);

  const env = { AML_HOME: home.resolve('whole') };
  home.ok(['ingest', file], { env });
  expect(home.json(['sessions'], { env })).toMatchObject([
    { agent, cwd, startedAt: expect.stringContaining('2026-03-02T10:00') },
  ]);
  const withoutIds = (entries) => entries.map(({ id: _, ...entry }) => entry);
  expect(withoutIds(home.json(['show', 's1'], { env }).timeline)).toEqual(withoutIds(timeline));
});

test.for(TOLD_AGENTS)('a %s record with a field of the wrong type does not stop the rest', (agent) => {
  const home = createHome();
  const { records, write } = openStory(home, agent, '/code/shop');
  const app = {
    env: { userHome: home.path, cwd: home.path },
    config: { 'ingest.exclude': [] },
    db: { column: () => [] },
  };
  const changes = records.flatMap((record, index) => listPaths(record).map((path) => [index, path]));
  for (const [turn, [index, path]] of changes.entries()) {
    const file = write(records.with(index, mutate(records[index], path, [null, 7, [null], { a: 1 }, 'x'][turn % 5])));
    for (const event of getReader(agent).read(file, {}, app)) {
      for (const field of ['id', 'text', 'target', 'output'])
        if (field in event) expect(event[field]).toBeTypeOf('string');
      if ('time' in event) expect(new Date(event.time).getTime()).toBe(event.time);
    }
  }
});

test('a Cursor chat that names no path finds its folder on the disk, unless Chinese names make that unsure', () => {
  const home = createHome();
  home.repository('code/乙');
  for (const name of ['my_shop', 'code/甲']) {
    const { records, write } = openStory(home, 'cursor', home.repository(name));
    const env = { AML_HOME: home.resolve(`store-${name.length}`) };
    home.ok(['ingest', write(records.slice(0, 1))], { env });
    expect(home.json(['sessions'], { env })[0].cwd).toBe(name === 'my_shop' ? home.resolve(name) : null);
  }
});

test.for([
  ['code/订单系统', 'code/我的项目', 'known'],
  ['code/订单系统', 'code/商店', 'neither'],
  ['my-app', 'my/app', 'known'],
  ['my/app', 'my-app', 'current'],
  ['my-app', 'my/app', 'both'],
])('a Cursor chat in %s, beside %s, where aml has met: %s', ([own, other, met]) => {
  const home = createHome();
  const [cwd] = [own, other].map((name) => home.repository(name));
  for (const folder of { known: [own], both: [own, other] }[met] ?? []) home.ok(['store', 'A note'], { cwd: folder });
  const { records, write } = openStory(home, 'cursor', cwd);
  write(records.slice(0, 1));
  home.ok(['ingest'], { cwd: met === 'current' ? own : '.' });
  expect(home.json(['sessions', '--all'])[0].cwd).toBe(met === 'both' ? null : cwd);
});

test.for(['success', 'aborted'])('a Cursor turn that ends on a call, with %s', (status) => {
  const home = createHome();
  const cwd = home.repository('shop');
  const { records, write } = openStory(home, 'cursor', cwd);
  const turn = [records[0], records[5], records[4]];
  write(turn);
  expect(home.ok(['context'], { cwd })).toContain('middle of a turn');
  write([...turn, { type: 'turn_ended', status }]);
  expect(home.ok(['context'], { cwd }).includes('middle of a turn')).toBe(status === 'aborted');
});

test('a command that the person runs after Pi’s answer leaves the turn finished', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  const { records, write } = openStory(home, 'pi', cwd);
  const message = { role: 'bashExecution', command: 'make', output: '', exitCode: 0 };
  write([...records, { type: 'message', timestamp: '2026-03-02T11:00:00Z', message }]);
  expect(home.ok(['context'], { cwd })).not.toContain('middle of a turn');
  expect(home.json(['show', 's1']).timeline.at(-1)).toMatchObject({ target: 'make' });
});

test.for([
  ['qwen', []],
  ['pi', []],
  ['cursor', []],
  ['copilot', ['workspace.yaml']],
  ['kimi', ['../../state.json']],
  ['cline', ['s1.json']],
])('a purge names the files of %s that hold the session', ([agent, beside]) => {
  const home = createHome();
  const file = openStory(home, agent, home.repository('shop')).write();
  if (agent === 'copilot') home.write(join(file, '../workspace.yaml'), 'summary: BOM\n');
  const { files } = home.json(['purge', '--matching', '给导出加上', '--yes']);
  expect(files).toEqual([file, ...beside.map((name) => join(file, '..', name))]);
});

test('the tags of Copilot CLI’s summary become headings', () => {
  const home = createHome();
  const { records, write } = openStory(home, 'copilot', '/code/shop');
  const summaryContent = '<overview>\nA <div> is missing.\n</overview>\n\n<next_steps>\nAdd it.\n</next_steps>';
  write([...records, { type: 'session.compaction_complete', id: 'last', data: { summaryContent } }]);
  home.ok(['ingest']);
  const texts = home.json(['show', 's1']).timeline.map(({ text }) => text);
  expect(texts).toContain('## Overview\nA <div> is missing.\n\n## Next steps\nAdd it.');
});

test.for([
  ['C:\\git\\shop', '..\\shop-tax', 'C:\\git\\shop-tax\\src\\tax.go', 'C:\\git\\other\\src\\tax.go'],
  ['/git/shop', '-b tax /trees/tax', '/trees/tax/src/tax.go', '/git/other/src/tax.go'],
])('blame takes a file in a worktree that a session in %s added for the project’s', ([cwd, added, own, foreign]) => {
  const home = createHome();
  const { records, write } = openStory(home, 'copilot', cwd);
  const calls = [
    ['powershell', { command: `git worktree add ${added}; git status` }],
    ['view', { path: 'src/tax.go' }],
    ['edit', { path: own }],
    ['edit', { path: foreign }],
  ].map(([toolName, input], at) => ({
    type: 'tool.execution_start',
    id: `x${at}`,
    data: { toolName, arguments: input },
  }));
  write([...records, ...calls]);
  home.ok(['ingest']);
  expect(home.json(['blame', 'src/tax.go'])).toMatchObject([
    { file: foreign },
    { file: 'src/tax.go', edits: 1, reads: 1 },
  ]);
});

test('the older Kimi CLI’s history gets a hint, until it is migrated', () => {
  const home = createHome();
  const file = home.write('.kimi/sessions/00/s1/wire.jsonl', '{"type":"metadata","protocol_version":"1.10"}\n');
  expect(home.run(['doctor']).stdout).toContain('kimi migrate');
  for (const path of ['.kimi', file]) expect(home.run(['ingest', path]).stderr).toContain('kimi migrate');
  expect(home.json(['ingest']).skipped).toEqual([]);
  home.write('.kimi/.migrated-to-kimi-code', '{}');
  expect(home.run(['doctor']).stdout).not.toContain('kimi migrate');
});

test('doctor says why a transcript could not be read, until it is mended', () => {
  const home = createHome();
  const { write } = openStory(home, 'cline', '/code/shop');
  home.write(write(), '{"messages":[');
  home.write('.local/share/opencode/opencode.db', 'no database, though it is named like one');
  for (const _ of [1, 2]) expect(home.json(['ingest']).skipped).toHaveLength(2);
  const { stdout } = home.run(['doctor']);
  expect(stdout).toMatch(/opencode\.db.*not a database/);
  expect(stdout).toMatch(/s1\.messages\.json.*not whole JSON/);
  expect(stdout).not.toContain('Unread');
  write();
  expect(home.json(['ingest']).sessions).toBe(1);
  home.write(write(), '{"messages":[]}');
  expect(home.run(['doctor']).stdout).not.toContain('not whole JSON');
});

test('Claude Code’s hook, called by Cursor, reads the chat as Cursor’s', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  const input = {
    conversation_id: 's1',
    workspace_roots: [cwd],
    transcript_path: openStory(home, 'cursor', cwd).write(),
  };
  home.ok(['hook', 'claude', 'Stop'], { input: JSON.stringify(input) });
  expect(home.json(['stats']).agents).toEqual({ cursor: 1 });
});

test('Qwen Code’s memory files become memories', () => {
  const home = createHome();
  const chat = openStory(home, 'qwen', home.repository('shop')).write();
  home.write(join(chat, '../../memory/MEMORY.md'), '- Prices are in cents\n');
  home.write('.qwen/memories/MEMORY.md', '- 回答用中文\n');
  home.ok(['ingest']);
  expect(home.search('cents')[0].projectName).toBe('shop');
  expect(home.search('中文')[0].projectId).toBe(null);
});

test('an agent whose arguments place the context gets it only there', () => {
  const home = createHome();
  const plan = (...args) => home.json(['wrap', '--json', '--dry-run', 'aider', ...args]).args;
  expect(plan()).toEqual(['--read', expect.stringMatching(/context\.md$/), '--json']);
  expect(plan('--file', '{context_file}')).toEqual(['--file', expect.stringMatching(/context\.md$/), '--json']);
  expect(home.run(['install', 'aider'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('aml wrap aider'),
  });
});

test('real histories of opencode, Cursor, Copilot CLI, Pi and Aider are read whole, and once', (context) => {
  const samples = needShared(context, 'samples/more');
  const home = createHome();
  for (const agent of ['opencode', 'cursor', 'copilot-cli', 'pi', 'aider'])
    cpSync(join(samples, agent), home.path, { recursive: true });
  execFileSync('chmod', ['-R', 'u+w', home.path]);
  expect(home.json(['ingest'], { cwd: 'project' }).skipped).toEqual([]);
  expect(home.json(['stats']).agents).toEqual({ opencode: 5, cursor: 1, copilot: 3, pi: 1, aider: 2 });
  execFileSync('find', ['.', '-type', 'f', '-exec', 'touch', '{}', '+'], { cwd: home.path });
  expect(home.json(['ingest'], { cwd: 'project' })).toMatchObject({ sessions: 0, messages: 0, actions: 0 });
});

test('a hook answers Copilot CLI in its own form', () => {
  const home = createHome();
  home.ok(['store', '回答用中文', '--pin']);
  const reply = home.ok(['hook', 'copilot', 'SessionStart'], { input: '{"session_id":"s1","source":"new"}' });
  expect(JSON.parse(reply)).toEqual({ additionalContext: expect.stringContaining('回答用中文') });
});

test('a session that Kimi Code took over from Kimi CLI keeps its order, replies and errors', () => {
  const home = createHome();
  const { records, write } = openStory(home, 'kimi', '/code/shop');
  const messages = [
    {
      role: 'assistant',
      content: 'Testing.',
      toolCalls: [{ id: 'c', name: 'Shell', arguments: '{"command":"pytest"}' }],
    },
    { role: 'tool', toolCallId: 'c', content: `<system>ERROR: Command failed with exit code: 1.</system>\n${ERROR}` },
  ];
  write([...records.slice(0, 2), ...messages.map((message) => ({ type: 'context.append_message', message }))]);
  home.ok(['ingest']);
  expect(home.json(['show', 's1']).timeline).toMatchObject([
    { role: 'user' },
    { text: 'Testing.' },
    { target: 'pytest', failed: true, output: ERROR },
  ]);
});
