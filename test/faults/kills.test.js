import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createHome } from '../helpers/home.js';
import { createMachines, describeStore } from '../helpers/machines.js';
import { serveEmbeddings } from '../helpers/models.js';
import { listTexts, withStore } from '../helpers/upkeep.js';
import { listOutsideWrites, listStoreWrites } from './writes.js';

vi.setConfig({ testTimeout: 600_000 });

/** Runs the writes in turn until so many were killed, and checks the store after each kill and at the end. */
async function killRepeatedly(home, writes, wanted, afterKill = () => {}) {
  const moments = fc.sample(fc.noBias(fc.integer({ min: 40, max: 110 })), { seed: 1, numRuns: 10 * wanted });
  const durations = [];
  const acknowledged = [];
  for (let round = 0, kills = 0; kills < wanted; round++) {
    const which = round % writes.length;
    const { args, input, acknowledges } = writes[which](`round${round}x`);
    const startedAt = performance.now();
    const running = home.start(args, { input });
    // The first run of each command measures it. The first 40% of that is start-up, where a kill proves nothing.
    if (durations[which]) {
      const moment = sleep((durations[which] * moments[round]) / 100);
      await Promise.race([running, moment.then(() => running.child.kill('SIGKILL'))]);
    }
    const { status, signal, stderr } = await running;
    if (signal) {
      kills++;
      const soundness = withStore(home, (db) => db.pragma('integrity_check', { simple: true }));
      expect(soundness, args.join(' ')).toBe('ok');
      afterKill();
    } else {
      expect(status, `${args.join(' ')}: ${stderr}`).toBe(0);
      durations[which] = performance.now() - startedAt;
      if (acknowledges) acknowledged.push(acknowledges);
    }
    if (args[0] === 'backup') rmSync(`${home.store}/backups`, { recursive: true, force: true });
  }
  expect(listTexts(home, 'all')).toEqual(expect.arrayContaining(acknowledged));
}

test('200 kills at random moments lose no acknowledged write and leave a sound store', async () => {
  const home = createHome();
  await killRepeatedly(home, listStoreWrites(home), 200);
  home.ok(['ingest']);
  expect(new Set(home.json(['sessions', '-l', '999']).map(({ messages }) => messages))).toEqual(new Set([40]));
  expect(home.json(['doctor']).ok).toBe(true);
});

test('after kills, the vault, the repository, the vectors and the agent’s files come out whole', async () => {
  const {
    machines: [home, other],
  } = createMachines(0, 0);
  const endpoint = await serveEmbeddings({});
  home.write('.agent-memory/config.toml', `[embedding]\nurl = "${endpoint.url}"\nmodel = "mock"\n`);
  const settings = home.write('.claude/settings.json', '{ "theme": "dark" }');
  home.ok(['vault', home.folder('notes')]);
  home.sync();
  const { file, writes } = listOutsideWrites(home);
  await killRepeatedly(home, writes, 35, () => {
    expect(JSON.parse(readFileSync(settings, 'utf8')).theme).toBe('dark');
    expect(readFileSync(file, 'utf8')).toMatch(/^- an entry of .+\n- another that stays\n$/);
  });

  home.ok(['ingest']);
  expect(home.json(['vault'])).toMatchObject({ problems: [], conflicts: [], archived: [] });
  const texts = listTexts(home);
  const files = readdirSync(home.resolve('notes/aml/Memories'), { recursive: true });
  const notes = files.filter((name) => name.includes('/'));
  expect(notes.filter((name) => !name.endsWith('.md'))).toEqual([]);
  expect(notes).toHaveLength(texts.length);
  expect(new Set(texts).size).toBe(texts.length);
  for (const machine of [home, other]) machine.sync();
  const withoutSource = (machine) => describeStore(machine).map(({ source, ...shared }) => shared);
  expect(withoutSource(other)).toEqual(withoutSource(home));
  expect(JSON.parse((await home.start(['embed', '--json'])).stdout).vectors).toBeGreaterThanOrEqual(texts.length);
});
