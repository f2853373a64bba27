// A warm keyword search over MCP against the `ms` that `search --batch` reports for the same queries and store.
// Usage: node bench/mcp.mjs [usual|large|real]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { prepareHome } from './lib/homes.mjs';
import { AML, environmentOf, median, printTable, runOnce } from './lib/timing.mjs';

const MEMORIES = 5000;
const QUERIES = 100;
const ROUNDS = 3;
const LIMIT = 5;

const store = mkdtempSync(join(tmpdir(), 'aml-bench-'));
const env = environmentOf(prepareHome(process.argv[2] ?? 'usual'), { AML_HOME: store });
const aml = (args, input) => runOnce([process.execPath, AML, ...args], { env, cwd: store, input }).stdout;
const toLines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const fromLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const spread = (items, count) => items.filter((_, index) => index % Math.ceil(items.length / count) === 0);

/** The second half of a batch that holds each query twice, so that it is as warm as the server. */
function timeBatch(queries, where) {
  const input = toLines([...queries, ...queries].map((query) => ({ query })));
  const replies = fromLines(aml(['search', '--batch', '-m', 'keyword', '-l', String(LIMIT), '--in', where], input));
  return replies.slice(queries.length).map(({ ms }) => ms);
}

/** From the client's call to its parsed reply. */
async function timeCalls(client, queries, name) {
  const times = [];
  for (const query of queries) {
    const startedAt = performance.now();
    const reply = await client.callTool({ name, arguments: { query, mode: 'keyword', limit: LIMIT, project: 'all' } });
    times.push(performance.now() - startedAt);
    if (reply.isError) throw new Error(reply.content[0].text);
  }
  return times;
}

const client = new Client({ name: 'bench', version: '1' });
try {
  aml(['ingest']);
  // Memories and queries are cut from the history's own words.
  const texts = fromLines(aml(['export'])).flatMap(({ role, text }) =>
    role === 'user' && text.length > 30 ? text : [],
  );
  aml(
    ['store', '--batch', '--global'],
    toLines(spread(texts, MEMORIES).map((text) => ({ content: text.slice(0, 300) }))),
  );
  const queries = spread(texts, QUERIES).map((text) => text.slice(0, 40).replaceAll('"', ' '));
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [AML, 'mcp'], env, cwd: store }));

  const rows = [];
  for (const [tool, where] of [
    ['search_memory', 'memories'],
    ['search_sessions', 'history'],
  ]) {
    await timeCalls(client, queries, tool);
    const times = { batch: [], mcp: [] };
    for (let round = 0; round < ROUNDS; round++) {
      times.batch.push(...timeBatch(queries, where));
      times.mcp.push(...(await timeCalls(client, queries, tool)));
    }
    const [batch, mcp] = [median(times.batch), median(times.mcp)];
    const allowed = 1.5 * batch + 2;
    rows.push([tool, ...[batch, mcp, allowed].map((ms) => ms.toFixed(2)), mcp <= allowed ? 'yes' : 'NO']);
  }
  const { memories, messages } = JSON.parse(aml(['stats', '--json']));
  console.log(
    `${memories} memories, ${messages} messages; medians of ${queries.length} queries in ${ROUNDS} rounds, in ms\n`,
  );
  printTable(['tool', 'search --batch', 'over MCP', '1.5 × batch + 2', 'within'], rows);
} finally {
  await client.close();
  rmSync(store, { recursive: true, force: true });
}
