// Times the TUI's first frame beside a hello-world Ink program's, and a keystroke in a large store beside a small one.
// It needs `script` from util-linux for a terminal.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { prepareHome } from './lib/homes.mjs';
import { AML, environmentOf, median, printTable, runOnce } from './lib/timing.mjs';

const ROUNDS = 7;
const WORDS = 'deploy cache orders 迁移 备份 worker staging 订单 release queue index 接口 billing retry'.split(' ');
const HELLO = `import { render, Text } from 'ink'; import { createElement } from 'react';
  render(createElement(Text, null, 'q quit')); setTimeout(() => {}, 500);`;
const scratch = mkdtempSync(join(tmpdir(), 'aml-bench-'));

function fillStore(name, memories, home) {
  const env = environmentOf(home ?? scratch, {
    AML_HOME: join(scratch, name),
    TERM: 'xterm-256color',
    LANG: 'C.UTF-8',
  });
  const toContent = (number) =>
    `Note ${number}: ${[1, 3, 7, 11, 29].map((step) => WORDS[Math.floor(number / step) % WORDS.length]).join(' ')}`;
  const input = Array.from({ length: memories }, (_, number) => JSON.stringify({ content: toContent(number) })).join(
    '\n',
  );
  runOnce([process.execPath, AML, 'ingest'], { env, cwd: scratch });
  runOnce([process.execPath, AML, 'store', '--batch'], { env, cwd: scratch, input });
  return env;
}

/** Milliseconds to the first frame, then from each key to the next whole frame. */
async function drive(command, env, cwd, keys = {}) {
  const child = spawn('script', ['-qec', `stty cols 160 rows 50; exec ${command}`, '/dev/null'], { env, cwd });
  const ended = new Promise((done) => child.on('exit', done));
  let onFrame;
  child.stdout.on('data', (data) => /quit|cancel/.test(data) && onFrame());
  const timeFrame = (key) =>
    new Promise((done) => {
      const startedAt = performance.now();
      onFrame = () => done(performance.now() - startedAt);
      if (key) child.stdin.write(key);
    });
  const times = { 'first frame': [await timeFrame()] };
  await sleep(1000);
  for (const [work, sequence] of Object.entries(keys)) {
    times[work] = [];
    for (const key of sequence) {
      times[work].push(await timeFrame(key));
      await sleep(250);
    }
  }
  child.stdin.end('\x03');
  await ended;
  return times;
}

try {
  const stores = {
    small: fillStore('small', 50),
    large: fillStore('large', 50_000, prepareHome(process.argv[2] ?? 'large')),
  };
  const keys = { moving: 'jjjjjj', pinning: 'pppp', typing: '/deploy' };
  const root = fileURLToPath(new URL('..', import.meta.url));
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push({
      hello: await drive(
        `'${process.execPath}' --input-type=module -e "${HELLO}"`,
        { ...stores.small, NODE_ENV: 'production' },
        root,
      ),
      small: await drive(`'${process.execPath}' '${AML}' tui`, stores.small, scratch, keys),
      large: await drive(`'${process.execPath}' '${AML}' tui`, stores.large, scratch, keys),
    });
  }
  const compare = (work, baseline) => {
    const [own, other] = ['large', baseline].map((name) => median(rounds.flatMap((round) => round[name][work])));
    return [work, own.toFixed(0), `${other.toFixed(0)} (${baseline})`, (own / other).toFixed(2)];
  };
  printTable(
    ['work', 'ms with 50,000', 'ms of the baseline', 'ratio'],
    [compare('first frame', 'hello'), ...Object.keys(keys).map((work) => compare(work, 'small'))],
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
