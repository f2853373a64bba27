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
  const app = { env: { userHome: home.path }, config: { 'ingest.exclude': [] } };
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
  for (const name of ['my_shop', 'code/甲', 'code/乙']) {
    const { records, write } = openStory(home, 'cursor', home.repository(name));
    if (name === 'code/乙') continue;
    const env = { AML_HOME: home.resolve(`store-${name.length}`) };
    home.ok(['ingest', write(records.slice(0, 1))], { env });
    expect(home.json(['sessions'], { env })[0].cwd).toBe(name === 'my_shop' ? home.resolve(name) : null);
  }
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

const AIDER_CHAT = [
  '# aider chat started at 2026-03-02 10:00:00\n',
  '> Aider v0.86.2  \n',
  '#### /add export.py  \n',
  '#### 给导出加上 BOM  \n#### and keep it short  \n',
  '#### Plan\n> a quotation\nThe export has a BOM now.\n',
  '> Applied edit to export.py  \n',
].join('\n');

test('Aider’s chats are read from the project, and one that came with the clone is not the person’s', () => {
  const home = createHome();
  const [mine, cloned] = ['shop', 'cloned'].map((name) => home.repository(name));
  for (const cwd of [mine, cloned]) home.write(join(cwd, '.aider.chat.history.md'), AIDER_CHAT);
  home.git(cloned, 'add', '.');
  expect(home.ok(['context'], { cwd: mine })).toContain('Files edited: export.py');
  expect(home.json(['ingest', cloned])).toMatchObject({ sessions: 1, memories: 0 });
  const show = (cwd) =>
    home.json(['show', home.json(['sessions', '--all']).find((one) => one.cwd === cwd).session]).timeline;
  expect(show(mine)).toMatchObject([
    { text: '给导出加上 BOM\nand keep it short', origin: 'typed' },
    { role: 'assistant', text: '#### Plan\n> a quotation\nThe export has a BOM now.' },
    { kind: 'edit', target: join(mine, 'export.py') },
  ]);
  expect(show(cloned)[0].origin).toBe('pasted');
});

test('Aider’s file reads the same with its trailing spaces trimmed, also once Aider has added to it', () => {
  const usage = '> Tokens: 599 sent, 21 received.  ';
  const before = [
    '# aider chat started at 2026-03-02 10:00:00',
    '> Aider v0.86.2  ',
    '#### /ls  \n> No files in chat.  ',
    '#### write the export  \n####   \n#### in Python  ',
    '#### Plan\n\n> a quotation\n\n#### Code',
    `${usage}\n> Applied edit to export.py  \n>  \n> Attempt to fix lint errors? (Y)es/(N)o [Yes]: y  `,
    '#### Mended',
    usage,
    '#### /ask why so  ',
    '#### why so  ',
    '> quoted first\n\nBecause.',
    usage,
  ].join('\n\n');
  const after = `\n\n#### now a test  \n\n#### Done\n\n${usage}\n`;
  const [clean, trimmed] = [before, before.replaceAll(/ +$/gm, '')].map((start) => {
    const home = createHome();
    const cwd = home.repository('shop');
    home.write(join(cwd, '.aider.chat.history.md'), start + after);
    home.ok(['ingest'], { cwd });
    const { timeline } = home.json(['show', home.json(['sessions'])[0].session]);
    return timeline.map(({ role, kind, text }) => [role ?? kind, text]);
  });
  expect(clean.flatMap(([role, text]) => (role === 'user' ? text : []))).toEqual([
    'write the export\n\nin Python',
    'why so',
    'now a test',
  ]);
  expect(trimmed).toEqual(clean);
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
  expect(home.json(['stats']).agents).toEqual({ opencode: 5, cursor: 1, copilot: 3, pi: 1, aider: 3 });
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
