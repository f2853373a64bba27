// Writes the V8 code cache by running the commands that hooks and scripts use most, in a throwaway home.
// A cache of just the functions that they call loads in a third of the time of one that holds everything.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const RUNS = [
  [['demo']],
  [['store', 'Warm the cache before a test 缓存', '-c', 'user_pref']],
  [['search', 'why did the export fail last week 导出']],
  [['context']],
  [['hook', 'claude', 'SessionStart'], { source: 'startup' }],
  [['hook', 'claude', 'PreToolUse'], { tool_input: { file_path: 'export.py' } }],
  [
    ['hook', 'claude', 'UserPromptSubmit'],
    { session_id: 'next', prompt: 'Fix the export’s last row, and the cache 导出缓存' },
  ],
];

/** An earlier session, without which the hooks would return before most of their code. */
const TURNS = [
  ['user', 'Why does the export lose its last row?'],
  ['assistant', [{ type: 'tool_use', id: 'edit', name: 'Edit', input: { file_path: 'export.py' } }]],
  ['user', [{ type: 'tool_result', tool_use_id: 'edit', content: 'ok' }]],
  ['assistant', 'I reverted the buffered writer, since it was never flushed.'],
  ['user', 'Rename the flag for the separator'],
  ['assistant', 'It is now called `--delimiter`. '.repeat(20)],
];

function writeTranscript(home, cwd) {
  const folder = join(home, '.claude', 'projects', cwd.replaceAll(/[^a-z\d]/gi, '-'));
  const lines = TURNS.map(([type, content], at) => {
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, at)).toISOString();
    return `${JSON.stringify({ type, uuid: `${at}`, sessionId: 'earlier', cwd, timestamp, message: { role: type, content } })}\n`;
  });
  for (const made of [folder, cwd]) mkdirSync(made, { recursive: true });
  writeFileSync(join(folder, 'earlier.jsonl'), lines.join(''));
}

/** Each run starts from the cache of the one before, and adds to it. */
const RUN_AND_SAVE = `
  process.argv.splice(1, 1);
  process.on('exit', require(process.argv[1]).saveCache);`;

/** A run that fails only leaves the cache smaller. */
export function writeCodeCache(launcher) {
  const home = mkdtempSync(join(tmpdir(), 'aml-build-'));
  const env = { HOME: home, USERPROFILE: home, TMPDIR: join(home, 'tmp'), TEMP: join(home, 'tmp') };
  const runner = join(home, 'run.cjs');
  writeFileSync(runner, RUN_AND_SAVE);
  const cwd = join(home, 'shop');
  mkdirSync(env.TMPDIR);
  writeTranscript(home, cwd);
  for (const [args, event] of RUNS) {
    const input = JSON.stringify({ session_id: 'warm', cwd, ...event });
    spawnSync(process.execPath, [runner, launcher, ...args], { cwd, env, input, timeout: 30_000 });
  }
  rmSync(home, { recursive: true, force: true });
}
