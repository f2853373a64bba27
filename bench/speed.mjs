// Times aml beside `node -e 0`, a plain FTS5 baseline and, if given, a deja-vu binary.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { measureFolder, prepareHome } from './lib/homes.mjs';
import { AML, environmentOf, median, printTable, runOnce, timeInterleaved } from './lib/timing.mjs';

const { values: options } = parseArgs({
  options: {
    home: { type: 'string', default: 'real' },
    scale: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '15' },
    'cold-rounds': { type: 'string', default: '3' },
    deja: { type: 'string' },
  },
});

const PLAIN = fileURLToPath(new URL('lib/plain-fts.cjs', import.meta.url));
const GNU_TIME = '/usr/bin/time';
const QUERIES = {
  'search, a few words': ['garden tomatoes', 'stream timeout', 'wedding budget venue', 'python error', 'train ticket'],
  'search, a few Chinese words': ['数据库 迁移', '发展 问题', '部署失败', '时间 安排', '测试 结果'],
  'search, a whole question': [
    'What was the name of the book that you recommended to me for my long trip last time?',
    'How many days did I spend working on the new project before the first meeting with the team?',
    'Why does the server return an error when the file is opened by more than one process?',
    'Which way did we decide was the best to keep track of what I need to do each week?',
    '我们上次说的那个数据库迁移的问题最后是怎么解决的？',
  ],
};

const home = prepareHome(options.home, Number(options.scale));
const transcripts = join(home, '.claude');
const scratch = mkdtempSync(join(tmpdir(), 'aml-bench-'));
const storeOf = (name) => join(scratch, name);
const contenders = {
  aml: {
    ingest: [process.execPath, AML, 'ingest'],
    search: (query) => [process.execPath, AML, 'search', '--mode', 'keyword', query],
  },
  plain: {
    ingest: [process.execPath, PLAIN, join(storeOf('plain'), 'plain.db'), 'ingest', transcripts],
    search: (query) => [process.execPath, PLAIN, join(storeOf('plain'), 'plain.db'), 'search', query],
  },
  ...(options.deja && {
    deja: { ingest: [options.deja, 'index'], search: (query) => [options.deja, 'search', query] },
  }),
};
const names = Object.keys(contenders);

/** Each contender has a HOME of its own, which holds nothing but its store. */
function settingsOf(name, store = storeOf(name)) {
  mkdirSync(store, { recursive: true });
  return { cwd: store, env: environmentOf(store, { CLAUDE_CONFIG_DIR: transcripts }) };
}

function ingestCold(name) {
  rmSync(storeOf(name), { recursive: true, force: true });
  const measured = existsSync(GNU_TIME) && process.platform === 'linux' ? [GNU_TIME, '-f', '%M'] : [];
  const { ms, stderr } = runOnce([...measured, ...contenders[name].ingest], settingsOf(name));
  return { ms, kilobytes: Number(stderr.trim().split('\n').at(-1)) };
}

function measureCold() {
  const runs = Array.from({ length: Number(options['cold-rounds']) }, () => names.map(ingestCold));
  const medians = (field) => names.map((_, index) => median(runs.map((round) => round[index][field])));
  const [ms, sourceBytes] = [medians('ms'), measureFolder(transcripts)];
  return [
    ['cold ingest, × plain', ...ms.map((own) => `${(own / ms[1]).toFixed(1)} (${(own / 1000).toFixed(1)} s)`)],
    ['its peak memory, GB', ...medians('kilobytes').map((kilobytes) => (kilobytes / 2 ** 20).toFixed(2))],
    ['store, × transcripts', ...names.map((name) => (measureFolder(storeOf(name)) / sourceBytes).toFixed(2))],
  ];
}

function listWarmJobs() {
  const settings = Object.fromEntries(names.map((name) => [name, settingsOf(name)]));
  const aml = (...args) => runOnce([process.execPath, AML, ...args], settings.aml);
  const [{ project }] = JSON.parse(aml('sessions', '--json', '-l', '1').stdout);
  const forAll = (toCommand, only = names) =>
    Object.fromEntries(
      only.map((name) => [name, (round) => runOnce(toCommand(contenders[name], round), settings[name])]),
    );
  const searches = Object.entries(QUERIES).map(([work, queries]) => [
    work,
    forAll(({ search }, round) => search(queries[round % queries.length])),
  ]);
  return {
    'ingest with nothing new': forAll(
      ({ ingest }) => ingest,
      names.filter((name) => name !== 'plain'),
    ),
    ...Object.fromEntries(searches),
    store: { aml: () => aml('store', `Release ${performance.now()} goes out once the migration has run`) },
    context: { aml: () => aml('context', '--project', project) },
  };
}

function measureWarm(works) {
  const jobs = Object.entries(works).flatMap(([work, byName]) =>
    Object.entries(byName).map(([name, job]) => [`${work}/${name}`, job]),
  );
  const ms = timeInterleaved(Object.fromEntries(jobs), Number(options.rounds));
  const ratio = (key) => (ms[key] ? `${(ms[key] / ms.node).toFixed(1)} (${Math.round(ms[key])} ms)` : '');
  return {
    ms,
    rows: Object.keys(works).map((work) => [`${work}, × node`, ...names.map((name) => ratio(`${work}/${name}`))]),
  };
}

/** Against their time at rest, while a cold ingest writes to the same store. */
async function measureBesideIngest(restingMs) {
  const works = ['search, a few words', 'store', 'context'];
  const jobs = listWarmJobs();
  rmSync(storeOf('aml'), { recursive: true });
  const ingest = spawn(process.execPath, [AML, 'ingest'], { ...settingsOf('aml'), stdio: 'ignore' });
  const ended = new Promise((done) => ingest.on('exit', done));
  const times = works.map(() => []);
  await new Promise((done) => setTimeout(done, 500));
  for (let round = 0; ingest.exitCode === null && round < 200; round++) {
    works.forEach((work, index) => {
      times[index].push(jobs[work].aml(round).ms);
    });
    await new Promise((done) => setTimeout(done, 10));
  }
  await ended;
  const ratio = (work, index) => (median(times[index]) / restingMs[`${work}/aml`]).toFixed(1);
  return works.map((work, index) => [
    `${work}, beside a cold ingest, × at rest`,
    ratio(work, index),
    ...names.slice(1).map(() => ''),
  ]);
}

try {
  const cold = measureCold();
  const warm = measureWarm(listWarmJobs());
  const busy = await measureBesideIngest(warm.ms);
  console.log(
    `${options.home} home: ${Math.round(measureFolder(transcripts) / 1e6)} MB; node -e 0 takes ${warm.ms.node.toFixed(1)} ms\n`,
  );
  printTable(['work', ...names], [...cold, ...warm.rows, ...busy]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
