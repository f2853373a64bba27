import { EventEmitter, once } from 'node:events';
import { expect, test } from 'vitest';
import { writeSession } from '../../helpers/claude.js';
import { createHome } from '../../helpers/home.js';
import { serveEmbeddings } from '../../helpers/models.js';

async function setUp(state) {
  const home = createHome();
  const endpoint = await serveEmbeddings(state);
  home.write('.agent-memory/config.toml', `[embedding]\nurl = "${endpoint.url}"\nmodel = "first"\n`);
  home.storeAll(['backups run nightly', 'deploy on fridays']);
  const json = async (...args) => JSON.parse((await home.start([...args, '--json'])).stdout);
  return { home, json, requests: endpoint.requests };
}

test('an endpoint of any width serves as the model, with the key from the environment', async () => {
  const { home, json, requests } = await setUp({ width: 1027 });
  home.env.AML_EMBEDDING_KEY = 'made-up-key';
  expect(await json('embed')).toMatchObject({ dimensions: 1027, memories: 2 });
  expect(requests[0]).toMatchObject({ path: '/v1/embeddings', model: 'first', authorization: 'Bearer made-up-key' });
  expect((await json('search', 'nightly backups', '-m', 'semantic')).hits.map(({ id }) => id)).toEqual([1]);
});

test.for([
  ['the same width', 250],
  ['another width', 96],
])('vectors are never compared with those of another model of %s', async ([, width]) => {
  const state = {};
  const { home, json } = await setUp(state);
  await json('embed');
  state.width = width;
  home.ok(['config', 'set', 'embedding.model', 'second']);
  expect(await json('search', 'backups')).toMatchObject({
    mode: 'keyword',
    hits: [{ id: 1 }],
    notice: expect.stringContaining('aml embed'),
  });
  expect(await json('embed')).toMatchObject({ dimensions: width, memories: 2, vectors: 2 });
  expect((await json('search', 'backups', '-m', 'semantic')).hits[0].id).toBe(1);
});

test('memories and the newest history come first, search works meanwhile, and a kill loses nothing', async () => {
  const events = new EventEmitter();
  const state = {
    reply(_, { input }) {
      if (!input.some((text) => text.startsWith('older'))) return false;
      events.emit('stuck');
      return true;
    },
  };
  const { home, json, requests } = await setUp(state);
  const turns = (word) => Array.from({ length: 192 }, (_, index) => `${word} note${index}`);
  writeSession(home, turns('newer'), { time: '2026-03-01T10:00:00Z' });
  writeSession(home, turns('older'), { time: '2026-01-01T10:00:00Z' });
  home.ok(['ingest']);

  const running = home.start(['embed']);
  await once(events, 'stuck');
  running.child.kill('SIGKILL');
  await running;
  state.reply = undefined;
  const { vectors } = home.json(['stats']);
  expect(vectors).toBeGreaterThanOrEqual(2 + 128);
  requests.length = 0;
  const meanwhile = await json('search', 'older note77');
  expect(meanwhile).toMatchObject({ mode: 'hybrid', notice: expect.stringContaining('aml embed') });
  expect(meanwhile.hits[0].text).toBe('older note77');

  expect(await json('embed')).toMatchObject({ memories: 0, vectors: 2 + 384 });
  expect(requests.flatMap(({ input }) => input)).not.toContain('newer note0');
});

test.for([
  ['an error', (response) => response.writeHead(401).end('bad key made-up-key'), /answered 401 bad key …/],
  ['no JSON', (response) => response.end('<html>'), /one vector for each text/],
  ['no numbers', (response) => response.end('{"data":[{"embedding":["a"]}]}'), /one vector for each text/],
])('an endpoint that answers with %s fails embed, and search falls back to keywords', async ([, reply, message]) => {
  const { home, json } = await setUp({ reply });
  home.env.AML_EMBEDDING_KEY = 'made-up-key';
  expect(await home.start(['embed'])).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(await json('search', 'backups')).toMatchObject({ mode: 'keyword', hits: [{ id: 1 }] });
});

test.for([429, 500, 504])('after a %i, embed waits for the Retry-After and goes on', async (status) => {
  const times = [];
  const reply = (response) => times.push(Date.now()) === 1 && response.writeHead(status, { 'retry-after': '1' }).end();
  const { json } = await setUp({ reply });
  expect(await json('embed')).toMatchObject({ memories: 2 });
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(950);
});

test('a busy endpoint is called busy, and a search does not wait for it', async () => {
  const state = { reply: (response) => response.writeHead(429, { 'retry-after': '3600' }).end() };
  const { home, json, requests } = await setUp(state);
  expect((await home.start(['embed'])).stderr).toMatch(/answered 429\.\s+Try again later/);
  state.reply = (response) => response.writeHead(429, { 'retry-after': '0' }).end();
  expect(await json('search', 'backups')).toMatchObject({ mode: 'keyword', notice: expect.stringContaining('429') });
  expect(requests).toHaveLength(2);
});

test('--no-embed and keyword search never call the model', async () => {
  const { home, json, requests } = await setUp();
  expect((await json('--no-embed', 'search', 'backups')).mode).toBe('keyword');
  expect((await json('search', 'backups', '-m', 'keyword')).mode).toBe('keyword');
  expect((await home.start(['--no-embed', 'search', 'backups', '-m', 'semantic'])).status).toBe(1);
  expect(requests).toEqual([]);
});

test('nomic gets its prefixes, but a store that was embedded without them keeps its vectors', async () => {
  const { home, json, requests } = await setUp();
  const sendQuery = async () => {
    expect((await json('search', 'nightly backups', '-m', 'semantic')).hits[0].id).toBe(1);
    return requests.at(-1).input;
  };
  home.ok(['config', 'set', 'embedding.model', 'nomic-embed-text:v1.5']);
  await json('embed');
  expect(requests.at(-1).input).toContain('search_document: backups run nightly');
  expect(await sendQuery()).toEqual(['search_query: nightly backups']);

  // This gives the vectors and the id of release 0.1.
  home.ok(['config', 'set', 'embedding.text_prefix', '']);
  expect(await json('search', 'backups')).toMatchObject({
    mode: 'keyword',
    notice: expect.stringContaining('aml embed'),
  });
  expect(await json('embed')).toMatchObject({ model: expect.stringMatching(/@127.0.0.1:\d+$/), memories: 2 });
  home.ok(['config', 'set', 'embedding.text_prefix', 'auto']);
  expect(await json('embed')).toMatchObject({ memories: 0 });
  expect(await sendQuery()).toEqual(['nightly backups']);

  home.ok(['config', 'set', 'embedding.query_prefix', 'find: ']);
  expect(await sendQuery()).toEqual(['find: nightly backups']);
});
