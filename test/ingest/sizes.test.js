import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { assistant, toLines, tool, user, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';

/** The most resident memory of a run, in bytes. `maxRSS` would not do: a child begins with its parent's. */
function measurePeak(home, args) {
  const report =
    "process.on('exit', () => require('fs').writeFileSync('status', require('fs').readFileSync('/proc/self/status')));";
  home.ok(args, { env: { NODE_OPTIONS: `--require ${home.write('peak.cjs', report)}` } });
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(home.resolve('status'), 'utf8'))[1]);
}

test('a transcript is never held in memory whole, on the heap or off it', (context) => {
  context.skip(process.platform !== 'linux', 'needs Linux’s /proc');
  const home = createHome();
  writeSession(home, ['a small one']);
  const usual = measurePeak(home, ['ingest']);
  const { file, session } = writeSession(home, ['read them all']);
  const read = toLines([tool('Read', { file_path: '/big' }, 'x'.repeat(1e6))], { session }).join('');
  for (let round = 0; round < 200; round++) appendFileSync(file, read);
  appendFileSync(file, toLines(['the last word is axolotl'], { session }).join(''));
  expect(measurePeak(home, ['ingest']) - usual).toBeLessThan(statSync(file).size / 2);
  expect(home.search('axolotl')).toHaveLength(1);
});

test('a line or a message past its limit is named and counted, and the turns around it are found', () => {
  const home = createHome();
  const { file } = writeSession(home, [
    'a narwhal as a string',
    user([{ type: 'image', source: { data: 'QUJD'.repeat(17_000_000) } }]),
    assistant(`opening ${'word '.repeat(50_000)} closing`),
    user([{ type: 'text', text: 'a narwhal in blocks' }]),
  ]);
  expect(home.json(['ingest'])).toMatchObject({
    messages: 3,
    skipped: [
      { file, line: 2, reason: expect.stringContaining('64 MB') },
      { file, reason: expect.stringContaining('the middle of message') },
    ],
  });
  expect(home.search('narwhal')).toHaveLength(2);
  expect(home.search('opening closing')[0].role).toBe('assistant');
});

test('a long message is shown whole after its transcript is gone and its session has aged', () => {
  const home = createHome();
  const long = Array.from({ length: 2000 }, (_, index) => `第 ${index} 步 step`).join('\n');
  const { file, session } = writeSession(home, ['write the plan', assistant(long)], { time: '2020-01-01' });
  home.ok(['ingest']);
  rmSync(file);
  for (const command of ['ingest', 'consolidate', 'reindex']) home.ok([command]);
  expect(home.json(['show', session]).timeline.map(({ text }) => text)).toEqual(['write the plan', long]);
});
