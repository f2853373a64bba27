import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dropEdits } from '../../../src/core/agents/aider/edits.ts';
import { createHome } from '../../helpers/home.js';

const FILE = '.aider.chat.history.md';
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
  home.write(join(mine, FILE), AIDER_CHAT);
  home.write(join(cloned, FILE), AIDER_CHAT.replace('10:00:00', '11:00:00'));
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

test('a zero byte in Aider’s file costs none of it', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  home.write(join(cwd, FILE), AIDER_CHAT.replace('a quotation', 'a\0 quotation'));
  expect(home.json(['ingest'], { cwd })).toMatchObject({ sessions: 1, messages: 2, skipped: [] });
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
    home.write(join(cwd, FILE), start + after);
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

const FENCE = '```';
const EDIT = `<<<<<<< SEARCH\n${FENCE}\nold()\n=======\nnew()\n>>>>>>> REPLACE`;
const toChat = (time, prompt, rest = '\nDone.\n\n') =>
  `\n# aider chat started at 2026-03-02 ${time}\n\n> Aider v0.86.2  \n\n#### ${prompt}  \n${rest}`;
const WORK = toChat(
  '10:00:00',
  '给导出加上 BOM  \n#### and keep it short',
  [
    `\n我来加上。\n\nexport.py\n${FENCE}python\n${EDIT}\n${FENCE}\n\nThe export has a BOM now.\n`,
    '> Tokens: 5k sent, 2k cache hit, 21 received.\nCost: $0.02 message.  ',
    '> Applied edit to export.py  ',
    '> Commit abc1234 feat: Start the export with a "BOM"\n\nExcel needs it.  ',
    '\n#### /map  ',
    '> Here are summaries of some files.\nDo not propose changes.\n\nRunning total  \nexport.py\n\n│def export():  \n',
  ].join('\n'),
);

function readTimeline(home) {
  const { timeline } = home.json(['show', home.json(['sessions', '--all'])[0].session]);
  return timeline.map(({ id: _, ...entry }) => entry);
}

test.for(['intact', 'trimmed'])('a turn ends in its answer and commit, without Aider’s own output: %s', (form) => {
  const home = createHome();
  const cwd = home.repository('shop');
  // Without the spaces, nothing tells a commit message's body from a reply.
  const trimmed = WORK.replace('\n\nExcel needs it.', '').replaceAll(/ +$/gm, '');
  home.write(join(cwd, FILE), form === 'trimmed' ? trimmed : WORK);
  const told = home.ok(['context'], { cwd });
  expect(told).toContain('feat: Start the export with a "BOM"');
  expect(told).not.toContain('middle of a turn');
  expect(
    readTimeline(home)
      .map(({ text, target }) => text ?? target)
      .sort(),
  ).toEqual(
    [
      '给导出加上 BOM\nand keep it short',
      '我来加上。\n\nThe export has a BOM now.',
      join(cwd, 'export.py'),
      'git commit -m "feat: Start the export with a \\"BOM\\""',
    ].sort(),
  );
  home.write('shop/export.py', '');
  home.git(cwd, 'add', 'export.py');
  home.git(cwd, 'commit', '-m', 'feat: Start the export with a "BOM"');
  expect(home.json(['blame', 'export.py'], { cwd })).toMatchObject([
    { commit: { subject: 'feat: Start the export with a "BOM"' } },
  ]);

  home.write(join(cwd, FILE), `${WORK}\n#### /undo  \n> Removed: abc1234 feat: Start the export with a "BOM"  \n`);
  home.ok(['ingest'], { cwd });
  expect(JSON.stringify(readTimeline(home))).not.toContain('git commit');
});

test('a file that is read while half written ends up as if it were read whole', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  const bytes = Buffer.from(WORK);
  const cuts = ['导出', 'and keep', '来加', 'old()', 'has a BOM', 'Cost', 'Commit', 'Running'].map(
    (text) => bytes.indexOf(text) + 1,
  );
  for (const end of [...cuts, bytes.length]) {
    home.write(join(cwd, FILE), bytes.subarray(0, end));
    expect(home.json(['ingest'], { cwd }).skipped).toEqual([]);
  }
  const whole = createHome();
  whole.ok(['ingest', join(cwd, FILE)]);
  expect(readTimeline(home)).toEqual(readTimeline(whole));
  expect(home.json(['sessions', '--all'])).toHaveLength(1);
});

test('a renamed folder keeps its chats once, and its purged ones out; a purge names the file', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  const prompts = ['export the orders', 'list the customers', 'round the prices'];
  const file = home.write(join(cwd, FILE), prompts.map((prompt, at) => toChat(`1${at}:00:00`, prompt)).join(''));
  home.ok(['ingest'], { cwd });
  const list = () => home.json(['sessions', '--all']);
  expect(home.json(['purge', '--session', list().at(-1).session, '--yes']).files).toEqual([file]);
  renameSync(cwd, home.resolve('store'));
  expect(home.json(['ingest'], { cwd: 'store' })).toMatchObject({ sessions: 0, messages: 0 });
  expect(home.json(['sessions'], { cwd: 'store' }).map(({ title }) => title)).toEqual([prompts[2], prompts[1]]);
  expect(home.json(['purge', '--matching', 'customers', '--yes']).files).toEqual([home.resolve('store', FILE)]);

  home.ok(['purge', '--project', 'store', '--yes']);
  renameSync(home.resolve('store'), home.resolve('market'));
  expect(home.json(['ingest'], { cwd: 'market' })).toMatchObject({ sessions: 0, messages: 0 });
});

test('chats that began in the same second in two projects stay apart', () => {
  const home = createHome();
  for (const name of ['shop', 'blog'])
    home.write(join(home.repository(name), FILE), toChat('10:00:00', `audit the ${name}`));
  expect(home.json(['ingest', 'shop', 'blog']).sessions).toBe(2);
});

test.for([
  ['search and replace', `Makefile\n${FENCE}\n${EDIT}\n${EDIT}\n${FENCE}`],
  ['the name inside the fence', `${FENCE}python\na.py\n${EDIT}\n${FENCE}`],
  ['another fence', `a.py\n<source>python\n${EDIT}\n</source>`],
  ['a whole file', `src/a.py\n${FENCE}\nnew()\n${FENCE}`],
  ['a unified diff', `${FENCE}diff\n--- a.py\n+++ a.py\n@@ ... @@\n+new()\n${FENCE}`],
])('an edit is left out of a reply: %s', ([, edit]) => {
  const rest = `Then run it.\n${FENCE}bash\npytest\n${FENCE}`;
  expect(dropEdits(`Here:\n\n${edit}\n\n${rest}`)).toBe(`Here:\n\n${rest}`);
  expect(dropEdits(edit)).toBe(edit);
});
