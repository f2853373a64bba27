// What each release wrote must open whole. scripts/freeze-formats.mjs makes these fixtures, which are never edited.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { createHome, ROOT } from '../helpers/home.js';

const FIXTURES = `${ROOT}test/promises/fixtures`;

const listMeanings = (memories) =>
  memories
    .map(({ uid, content, category, tags, pinned, state, projectName }) => ({
      uid,
      content,
      category,
      tags,
      pinned,
      state,
      projectName,
    }))
    .sort((a, b) => a.uid.localeCompare(b.uid));

// A format is frozen when it is released, so the newest one may have no folder yet.
const FROZEN = readdirSync(FIXTURES).filter((name) => name.startsWith('format-'));

test('no released format is missing', () => {
  expect(FROZEN).toEqual(expect.arrayContaining(['format-1', 'format-2']));
  expect(FROZEN).toEqual(expect.arrayContaining(FROZEN.map((_, at) => `format-${at + 1}`)));
});

describe.each(FROZEN)('%s', (name) => {
  const answers = JSON.parse(readFileSync(`${FIXTURES}/${name}/answers.json`, 'utf8'));
  const memories = answers['list --state all'];
  const isActive = ({ state }) => state === 'active';

  function restoreStore() {
    const home = createHome();
    home.write(home.db, gunzipSync(readFileSync(`${FIXTURES}/${name}/aml.db.gz`)));
    return home;
  }

  test('the store gives the same answers, is searchable, and its journal and tombstones hold', () => {
    const home = restoreStore();
    for (const [line, answer] of Object.entries(answers)) expect(home.json(line.split(' '))).toMatchObject(answer);
    expect(home.search('乱码')[0]).toMatchObject({ session: 's1', role: 'user' });
    const { checks } = JSON.parse(home.run(['doctor', '--json']).stdout);
    expect(checks.filter(({ check }) => /store|index/.test(check))).toMatchObject([{ status: 'ok' }, { status: 'ok' }]);
    // The folder that the fixture was mirrored to is not here, which doctor rightly calls a fault.
    home.ok(['vault', '--off']);
    expect(home.json(['doctor']).ok).toBe(true);
    home.ok(['undo']);
    expect(home.search('Docker')[0].content).toBe('用户偏好使用 Docker 部署');
    expect(home.json(['ingest', home.write('notes.md', '- A purged note')]).memories).toBe(0);
  });

  test('the vault is taken up unchanged by its store, and whole by an empty one', () => {
    for (const home of [restoreStore(), createHome()]) {
      cpSync(`${FIXTURES}/${name}/vault`, home.resolve('vault'), { recursive: true });
      expect(home.json(['vault', 'vault'])).toMatchObject({ updated: [], archived: [], conflicts: [], problems: [] });
      expect(listMeanings(home.json(['list']))).toEqual(listMeanings(memories.filter(isActive)));
    }
  });

  test('the sync repository fills a new machine', () => {
    const home = createHome();
    home.git('.', 'clone', '-q', '--bare', `${FIXTURES}/${name}/sync.bundle`, 'remote.git');
    home.ok(['config', 'set', 'sync.history', 'true']);
    home.ok(['sync', home.resolve('remote.git')]);
    const shared = memories.filter(({ state }) => state !== 'pending');
    expect(listMeanings(home.json(['list', '--state', 'all']))).toEqual(listMeanings(shared));
    expect(home.json(['show', 's1']).timeline).toMatchObject(answers['show s1'].timeline);
  });
});
