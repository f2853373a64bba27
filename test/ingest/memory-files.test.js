import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeMemoryFile, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';

const TOPIC =
  '---\nname: No force push\ndescription: Rule: never on main\nmetadata:\n  type: user\n---\n\n- one\n- two\n\n**Why:** it lost work\n';

function ingestIndex(home, content) {
  writeMemoryFile(home, '/code/shop', 'MEMORY.md', content);
  home.ok(['ingest']);
  return home.json(['list']).sort((a, b) => a.id - b.id);
}

test('lists and tables give a memory an entry, and a rule keeps its reasons', () => {
  const home = createHome();
  const markdown = [
    '# Notes\n\n## Database\n- Port 5433\n  - not 5432\n* 迁移先备份\n',
    '## Hosts\n| host | use |\n|---|---|\n| pve-01 | backups |\n',
    '## No Friday releases\nRelease early in the week.\n\n**Why:** nobody is on call.\n\n- except hotfixes\n',
    '最后更新：2026-04-07',
  ];
  expect(ingestIndex(home, markdown.join('\n')).map(({ content, source }) => [source.line, content])).toEqual([
    [4, 'Port 5433\n- not 5432'],
    [6, '迁移先备份'],
    [11, 'host: pve-01; use: backups'],
    [14, 'No Friday releases\nRelease early in the week.\n\n**Why:** nobody is on call.\n\n- except hotfixes'],
  ]);
  expect(home.search('database')).toHaveLength(2);
});

test('an index line and its file are one memory, through a link too', () => {
  const home = createHome();
  writeSession(home, ['hello']);
  home.write('vault/push.md', TOPIC);
  home.write('vault/MEMORY.md', '- [Pushing](push.md) — after the outage\n- [Gone](gone.md) — a dangling hint\n');
  symlinkSync(home.resolve('vault'), home.resolve('.claude/projects/-code-shop/memory'));
  expect(home.json(['ingest']).memories).toBe(2);
  expect(home.search('outage')[0]).toMatchObject({
    content: expect.stringMatching(/^No force push: Rule: never on main.*it lost work/s),
    category: 'user_pref',
    project: '/code/shop',
    source: { kind: 'file', agent: 'claude', file: expect.stringMatching(/memory\/push\.md$/), line: 1 },
  });
  expect(home.json(['ingest', 'vault/push.md']).memories).toBe(0);

  rmSync(home.resolve('vault/push.md'));
  home.write('vault/MEMORY.md', '- [Gone](gone.md) — a dangling hint\n');
  home.ok(['ingest']);
  expect(home.search('outage')).toEqual([]);
  // As when a drive is not mounted.
  rmSync(home.resolve('vault'), { recursive: true });
  home.ok(['ingest']);
  expect(home.search('dangling')).toHaveLength(1);
});

test('an edit keeps the memory and its pin, a removal archives it, and its return restores it', () => {
  const home = createHome();
  ingestIndex(home, '- The dev server uses port 3000\n- 周五不发版\n');
  home.ok(['pin', '1']);
  expect(ingestIndex(home, '- Lint before pushing\n- The dev server uses port 8080\n')).toMatchObject([
    { id: 1, content: 'The dev server uses port 8080', pinned: true, source: { line: 2 } },
    { id: 3, content: 'Lint before pushing' },
  ]);
  expect(ingestIndex(home, '- 周五不发版\n')).toMatchObject([{ id: 2 }]);
});

test('a pin follows an entry into a topic file, and one that is lost is named', () => {
  const home = createHome();
  ingestIndex(home, '- Deploy from main only\n- 周五不发版\n');
  home.ok(['pin', '1', '2']);
  writeMemoryFile(home, '/code/shop', 'deploy.md', '# Deploying\nDeploy from main only\n');
  writeMemoryFile(home, '/code/shop', 'MEMORY.md', '- [Deploying](deploy.md)\n');
  expect(home.json(['ingest']).skipped).toMatchObject([{ reason: expect.stringContaining('aml restore 2') }]);
  expect(home.json(['list', '--pinned'])).toMatchObject([{ content: expect.stringContaining('from main only') }]);
});

test('what the user deleted or edited in aml stays so while its entry is unchanged', () => {
  const home = createHome();
  ingestIndex(home, '- JWT lasts an hour\n- Tabs, not spaces\n');
  home.ok(['delete', '1']);
  home.ok(['update', '2', '--content', 'Spaces']);
  const contents = ingestIndex(home, '- New first line\n- JWT lasts an hour\n- Tabs, not spaces\n').map(
    ({ content }) => content,
  );
  expect(contents).toEqual(['Spaces', 'New first line']);
});

test('any Markdown file can be named, without touching its neighbours’ memories', () => {
  const home = createHome();
  const root = home.repository('shop');
  for (const name of ['a', 'b']) home.ok(['ingest', home.write(`shop/docs/${name}.md`, `- note ${name}`)]);
  expect(home.json(['list'])).toMatchObject([{ project: root }, { project: root }]);
});

test('front matter is found under a title', () => {
  const home = createHome();
  home.ok(['ingest', home.write('push.md', `# Exported notes\n\n${TOPIC}`)]);
  expect(home.json(['list'])).toMatchObject([
    { content: expect.stringMatching(/^No force push: Rule/), category: 'user_pref' },
  ]);
});

const CLEAN = '# 笔记\n\n- 中文 one\n- two\n';
const gb18030 = Buffer.from('2320b1cabcc70a0a2d20d6d0cec4206f6e650a2d2074776f0a', 'hex');

test.each([
  ['a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['big-endian UTF-16 without a BOM', Buffer.from(CLEAN, 'utf16le').swap16()],
  ['GB18030', gb18030],
  ['blank lines', `\n\n${CLEAN.replaceAll('\n', '\n\n\n')}`],
  ['numbers', '笔记\n===\n1) 中文 one\n2) two'],
  ['no-break and full-width spaces', '-\u00a0中文\u00a0one\n-\u3000two'],
  ['colour codes', '\x1b[32m- 中文 one\x1b[0m\n- two'],
  ['pasted bullets', '• 中文 one\n2、two'],
])('a file with %s reads like the clean one', (_, content) => {
  expect(ingestIndex(createHome(), content).map((memory) => memory.content)).toEqual(['中文 one', 'two']);
});

test.each([
  ['binary', Buffer.from([0x89, 0x50, 0xff, 0, 0, 1]), 'not text'],
  ['in Big5', Buffer.from('2d20b8eaaec6ae77b3c6a5f7a662b667a4e9', 'hex'), 'not text'],
  ['too large', '- x\n'.repeat(600_000), 'larger than 2 MB'],
  ['too long', '- x\n'.repeat(20_001), 'over 20000 lines'],
  ['nested too deep', '> '.repeat(5000), 'over 100 deep'],
])('a file that is %s is named, and its memories stay', (_, content, cause) => {
  const home = createHome();
  ingestIndex(home, '- kept');
  const file = writeMemoryFile(home, '/code/shop', 'MEMORY.md', content);
  expect(home.json(['ingest']).skipped).toEqual([{ file, reason: expect.stringContaining(cause) }]);
  expect(home.json(['stats']).memories).toBe(1);
});
