// How long vault and sync take at first, and then with one change.
// usage: node bench/sharing.mjs [MEMORIES]
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AML, environmentOf, median, printTable, runOnce } from './lib/timing.mjs';

const count = Number(process.argv[2] ?? 50_000);
const ROUNDS = 5;
const PROJECTS = 20;
const scratch = mkdtempSync(join(tmpdir(), 'aml-bench-'));
const [laptop, server, vault, repository] = ['laptop', 'server', 'vault', 'memory.git'].map((name) =>
  join(scratch, name),
);

function run(home, args, input) {
  const { ms, stdout } = runOnce([process.execPath, AML, ...args, '--json'], {
    env: environmentOf(home),
    cwd: home,
    input,
  });
  return { ms, report: JSON.parse(stdout) };
}

/** A run that did not do its work must not count as a quick one. */
function time(home, args, countDone, expected) {
  const { ms, report } = run(home, args);
  if (countDone(report) < expected) throw new Error(`aml ${args[0]} did too little: ${JSON.stringify(report)}`);
  return ms;
}

function writeMemory(number) {
  const content =
    number % 3 === 0
      ? `第 ${number} 条：订单服务发版前先备份，配置在 service${number % 500}.toml`
      : `Note ${number}: the worker in src/jobs/job${number % 500}.ts retries ${number % 7} times before it gives up`;
  return JSON.stringify({ content, project: `project-${number % PROJECTS}`, tags: [`tag${number % 50}`] });
}

try {
  for (const home of [laptop, server]) mkdirSync(home);
  runOnce(['git', 'init', '--quiet', '--bare', repository], { env: environmentOf(scratch) });
  run(laptop, ['store', '--batch'], Array.from({ length: count }, (_, number) => writeMemory(number)).join('\n'));
  const [written, sent, received] = [(r) => r.written, (r) => r.sent.memories, (r) => r.received.memories];
  const first = {
    vault: time(laptop, ['vault', vault], written, count),
    send: time(laptop, ['sync', repository], sent, count),
    receive: time(server, ['sync', repository], received, count),
  };
  const later = { store: [], note: [], send: [], receive: [] };
  const folder = join(vault, 'aml', 'Memories', 'project-1');
  for (let round = 0; round < ROUNDS; round++) {
    run(laptop, ['update', String(round * PROJECTS + 1), '--content', `Changed in round ${round}`]);
    later.store.push(time(laptop, ['vault'], written, 1));
    later.send.push(time(laptop, ['sync'], sent, 1));
    later.receive.push(time(server, ['sync'], received, 1));
    appendFileSync(join(folder, readdirSync(folder)[round]), 'Edited in the vault.\n');
    later.note.push(time(laptop, ['vault'], (r) => r.updated.length, 1));
    for (const home of [laptop, server]) run(home, ['sync']);
  }
  const toRow = (name, whole, times) => [
    name,
    `${(whole / 1000).toFixed(1)} s`,
    `${(median(times) / 1000).toFixed(2)} s`,
    (median(times) / whole).toFixed(3),
  ];
  printTable(
    [`${count} memories`, 'first', 'one change', 'share'],
    [
      toRow('vault, change in the store', first.vault, later.store),
      toRow('vault, change in a note', first.vault, later.note),
      toRow('sync, sending', first.send, later.send),
      toRow('sync, receiving', first.receive, later.receive),
    ],
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
