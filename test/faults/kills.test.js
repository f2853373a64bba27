import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assistant, bash, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';

const KILLS = 200;

function inspect(home, read) {
  const db = new Database(home.db);
  try {
    return read(db);
  } finally {
    db.close();
  }
}

/** Every command that writes to the store. `acknowledges` is a text that must be there once it has exited 0. */
function listWrites(home) {
  const batchOf = (text) =>
    Array.from({ length: 50 }, (_, line) => JSON.stringify({ content: `${text} ${line}` })).join('\n');
  return [
    (text) => ({ args: ['store', text], acknowledges: text }),
    (text) => ({ args: ['store', '--batch'], input: batchOf(text), acknowledges: `${text} 49` }),
    (text) => ({ args: ['import', home.write('import.jsonl', batchOf(text))], acknowledges: `${text} 49` }),
    (text) => {
      writeSession(
        home,
        Array.from({ length: 20 }, () => [`${text} 请修复`, ...bash('make', 'ok'), assistant('done')]).flat(),
      );
      return { args: ['ingest'] };
    },
    (text) => ({ args: ['update', '1', '--content', `edited ${text}`] }),
    (text) => {
      home.ok(['store', `doomed ${text}`]);
      return { args: ['purge', '--matching', `doomed ${text}`, '--yes'] };
    },
    () => {
      home.ok(['update', '2', '--importance', String(Math.random())]);
      return { args: ['undo'] };
    },
    ...[
      'pin 2',
      'unpin 2',
      'delete 3',
      'restore 3',
      'clean -c scratch --force',
      'consolidate',
      'reindex',
      'vacuum',
      'backup',
    ].map((line) => () => ({ args: line.split(' ') })),
  ];
}

test(`${KILLS} kills at random moments lose no acknowledged write and leave a sound store`, {
  timeout: 600_000,
}, async () => {
  const home = createHome();
  home.storeAll(['one', 'two', 'three', { content: 'four', category: 'scratch' }]);
  const writes = listWrites(home);
  const moments = fc.sample(fc.noBias(fc.integer({ min: 40, max: 110 })), { seed: 1, numRuns: 10 * KILLS });
  const durations = [];
  const acknowledged = [];
  for (let round = 0, kills = 0; kills < KILLS; round++) {
    const which = round % writes.length;
    const { args, input, acknowledges } = writes[which](`round${round}x`);
    const startedAt = performance.now();
    const running = home.start(args, { input });
    // The first run of each command measures it. The first 40% of that is start-up, where a kill proves nothing.
    if (durations[which])
      await Promise.race([
        running,
        sleep((durations[which] * moments[round]) / 100).then(() => running.child.kill('SIGKILL')),
      ]);
    const { status, signal, stderr } = await running;
    if (signal) kills++;
    else expect(status, `${args.join(' ')}: ${stderr}`).toBe(0);
    if (!signal) durations[which] = performance.now() - startedAt;
    if (!signal && acknowledges) acknowledged.push(acknowledges);
    if (signal)
      expect(
        inspect(home, (db) => db.pragma('integrity_check', { simple: true })),
        args.join(' '),
      ).toBe('ok');
    if (args[0] === 'backup') rmSync(`${home.store}/backups`, { recursive: true, force: true });
  }
  const contents = inspect(home, (db) => db.prepare('SELECT content FROM memories').pluck().all());
  expect(contents).toEqual(expect.arrayContaining(acknowledged));
  home.ok(['ingest']);
  expect(new Set(home.json(['sessions', '-l', '999']).map(({ messages }) => messages))).toEqual(new Set([40]));
  expect(home.json(['doctor']).ok).toBe(true);
});
