// What holds for keyword search holds with a model too.
import { expect, test } from 'vitest';
import { writeMemoryFile, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';
import { connectMcp } from '../helpers/mcp.js';
import { createHomeWithModel, createTinyModel } from '../helpers/models.js';

const MODES = ['keyword', 'semantic', 'hybrid'];
const texts = (hits) => hits.map(({ text }) => text);

function embedWithTinyModel(home) {
  for (const [name, bytes] of Object.entries(createTinyModel())) home.write(`model/${name}`, bytes);
  home.ok(['embed', '--model', home.resolve('model')]);
}

test('symbols, operators and short Chinese words are found in a hybrid search', (context) => {
  const home = createHomeWithModel(context);
  const firsts = {
    'nas-07': 'Snapshots go to nas-07',
    load_user_prefs: 'Read settings through load_user_prefs',
    'C++': 'The codec is written in C++',
    REDIS: '调整redis连接池的大小',
    'redis 连接池 调整': '调整redis连接池的大小',
    凌晨: '今早凌晨机房断电了',
    晨: '今早凌晨机房断电了',
  };
  const lookAlikes = ['nas-08 stands in rack 07', 'Load the user prefs by hand', 'The driver is written in C'];
  home.storeAll([...new Set(Object.values(firsts)), ...lookAlikes, '今早 上线']);
  const queries = [...Object.keys(firsts), '今早', 'key:value', 'NOT', '"'];
  const input = queries.map((query) => JSON.stringify({ id: query, query })).join('\n');
  const lines = home.ok(['search', '--batch', '-m', 'hybrid'], { input }).trim().split('\n');
  const replies = Object.fromEntries(lines.map((line) => JSON.parse(line)).map((reply) => [reply.id, reply]));
  expect(queries.map((query) => replies[query].error)).toEqual(queries.map(() => undefined));
  for (const [query, text] of Object.entries(firsts)) expect(replies[query].hits[0].text, query).toBe(text);
  expect(texts(replies.今早.hits).slice(0, 2).sort()).toEqual(['今早 上线', '今早凌晨机房断电了']);
});

test('a date filter comes before the limit for memories on the command line, and for history over MCP', async () => {
  const home = createHome();
  const old = Array.from({ length: 50 }, (_, index) => `rollback rollback ${index}`);
  const recent = 'a rollback ran';
  home.ok(['import', '-'], { input: JSON.stringify(old.map((content) => ({ content, createdAt: '2025-01-01' }))) });
  home.ok(['store', recent]);
  writeSession(home, old, { time: '2025-01-01' });
  const { session } = writeSession(home, [recent], { time: Date.now() });
  home.ok(['ingest']);
  embedWithTinyModel(home);
  for (const mode of MODES) {
    const hits = home.search('rollback', '--in', 'memories', '-m', mode, '--since', '1d', '-l', '5');
    expect(texts(hits), mode).toEqual([recent]);
  }
  const { call } = await connectMcp(home, { flags: ['--all-projects'] });
  const find = async (more) => (await call('search_sessions', { query: 'rollback', limit: 5, ...more })).results;
  expect((await find())[0].session).not.toBe(session);
  expect(await find({ since: '1d' })).toMatchObject([{ session }]);
});

test('a forgotten entry of a memory file gives way in every mode, and reading the file again keeps it away', () => {
  const home = createHome();
  const entries = '- oauth oauth\n- oauth scopes\n';
  writeMemoryFile(home, '/code/shop', 'MEMORY.md', entries);
  home.ok(['ingest']);
  embedWithTinyModel(home);
  const findTops = () => MODES.map((mode) => texts(home.search('oauth', '-m', mode, '-l', '1')));
  expect(findTops()).toEqual(MODES.map(() => ['oauth oauth']));
  home.ok(['delete', '1']);
  writeMemoryFile(home, '/code/shop', 'MEMORY.md', `${entries}- 周五不发版\n`);
  expect(home.json(['ingest']).memories).toBe(1);
  expect(findTops()).toEqual(MODES.map(() => ['oauth scopes']));
});
