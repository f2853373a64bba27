// What a nightly run costs. Usage: node bench/consolidation.mjs [idle [HOME_NAME]|growth]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareHome } from './lib/homes.mjs';
import { AML, environmentOf, median, printTable, runOnce } from './lib/timing.mjs';

const [only, homeName = 'large'] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'aml-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const runIn = (home, store) => (args, input) =>
  runOnce([process.execPath, AML, ...args], {
    env: environmentOf(home, { AML_HOME: join(scratch, store) }),
    cwd: scratch,
    input,
  });
const toSeconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

function timeIdleRun() {
  const aml = runIn(prepareHome(homeName), 'idle');
  const [ingest, first] = [aml(['ingest']).ms, aml(['consolidate']).ms];
  const idle = median([1, 2, 3].map(() => aml(['consolidate']).ms));
  printTable(
    ['home', 'cold ingest', 'first run', 'run with nothing new', 'share of the ingest'],
    [[homeName, ...[ingest, first, idle].map(toSeconds), (idle / ingest).toFixed(3)]],
  );
}

/** All in one project and from few words, which is the hard case for finding pairs. One in fifty repeats another. */
function inventMemories(count) {
  let seed = 1;
  const pick = (words) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return words[seed % words.length];
  };
  const parts = 'billing login search export cache queue upload report invoice webhook 订单 支付 登录 库存 报表'.split(
    ' ',
  );
  const verbs = 'retries logs validates caches skips batches signs 重试 记录 校验 缓存'.split(' ');
  const things = 'requests tokens rows files events errors headers 请求 文件 事件 错误'.split(' ');
  const names = Array.from({ length: 500 }, (_, number) => `svc-${number.toString(36)}`);
  const texts = [];
  while (texts.length < count) {
    const fresh = `${pick(names)} ${pick(parts)} ${pick(verbs)} ${pick(parts)} ${pick(things)} from ${pick(names)}`;
    texts.push(texts.length % 50 === 49 ? `${pick(texts)}${pick(['', '.'])}` : fresh);
  }
  return texts.map((content) => JSON.stringify({ content })).join('\n');
}

function timeGrowth() {
  const [small, large] = [5000, 50_000].map((count) => {
    const aml = runIn(scratch, `growth-${count}`);
    aml(['store', '--batch', '--allow-duplicate'], inventMemories(count));
    return [aml(['consolidate']).ms, aml(['consolidate']).ms];
  });
  printTable(
    ['run', '5,000 memories', '50,000 memories', 'ratio'],
    ['first', 'second'].map((run, at) => [
      run,
      toSeconds(small[at]),
      toSeconds(large[at]),
      (large[at] / small[at]).toFixed(1),
    ]),
  );
}

if (only !== 'growth') timeIdleRun();
if (only !== 'idle') timeGrowth();
