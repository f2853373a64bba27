// Draws samples of what aml tells agents on the coding histories, for a model to judge, and then adds up its labels.
//   node bench/assist.mjs FOLDER --seed 2 [--homes FOLDER] [--only contexts|summaries|failures] [--without FOLDER]…
//   node bench/assist.mjs FOLDER --score
// Odd seeds draw from every other session, and even seeds from the rest, so that one half can be held out.
// --without draws the contexts of an earlier sample's sessions only where a history has no others.
// --homes keeps the stores of the whole histories; delete them when ingest or summaries change.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { describeFailure, listFailures } from './assist/failures.mjs';
import { INSTRUCTIONS } from './assist/instructions.mjs';
import { formatTime, openStore, outlineSession, writeRecords } from './assist/records.mjs';
import { printScores } from './assist/scores.mjs';
import { DATA } from './lib/homes.mjs';
import { AML, environmentOf, runOnce } from './lib/timing.mjs';
import { listHistories } from './quality/histories.mjs';

const {
  values: options,
  positionals: [folder],
} = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '2' },
    homes: { type: 'string' },
    only: { type: 'string' },
    without: { type: 'string', multiple: true, default: [] },
    score: { type: 'boolean' },
  },
});
if (!folder) throw new Error('Name the folder for the samples.');

const CONTEXTS_PER_HISTORY = 5;
const SUMMARIES = 40;
/** So many failures look like one of an earlier session, and as many do not. */
const FAILURES_PER_KIND = 20;

const { openStage, readHistory } = await import(pathToFileURL(join(DATA, 'tools', 'real.mjs')));
const isWanted = (part) => (options.only ?? part) === part;

function shuffle(items, toKey) {
  const rank = (item) =>
    createHash('sha1')
      .update(`${options.seed} ${toKey(item)}`)
      .digest('hex');
  return items.toSorted((a, b) => rank(a).localeCompare(rank(b)));
}

/** Reads a whole history into a store, and lists what this seed may draw from it. */
function prepare(name, homes) {
  const home = join(homes, name);
  if (!existsSync(join(home, '.agent-memory'))) {
    mkdirSync(home, { recursive: true });
    const history = readHistory(name);
    const stage = openStage(history, AML, home);
    stage.playTo(history.end + 86_400_000);
    stage.run(['consolidate']);
  }
  const db = openStore(home);
  writeRecords(db, join(folder, 'records'));
  const about = JSON.parse(readFileSync(join(DATA, 'real', name, 'about.json'), 'utf8'));
  const find = db.prepare('SELECT id AS row, title, summary, branch, is_automated FROM sessions WHERE external_id = ?');
  const half = about.sessions
    .map((session) => ({ ...session, ...find.get(session.id), name, db }))
    .filter(({ row }, at) => row && at > 0 && at % 2 === options.seed % 2);
  const failures = listFailures(db)
    .filter(({ session }) => half.some(({ id }) => id === session))
    .map((failure) => ({ ...failure, name, db, cwd: failure.cwd.replace(home, about.home) }));
  const sessions = half.filter(({ prompt, is_automated }) => prompt && !is_automated);
  return { name, failures, sessions: shuffle(sessions, ({ id }) => id) };
}

/** Plays a history up to each moment in turn, consolidates as the night before would have, and asks the hook there. */
function replay(name, moments) {
  if (moments.length === 0) return;
  const history = readHistory(name);
  const stage = openStage(history, AML);
  for (const moment of moments.toSorted((a, b) => a.time - b.time)) {
    const { time, event, input, drawn } = moment;
    const cwd = stage.here(drawn.cwd);
    stage.playTo(time);
    stage.run([event === 'SessionStart' ? 'consolidate' : 'ingest']);
    const restore = event === 'SessionStart' && checkOut(stage.home, cwd, drawn);
    if (restore) createEditedFiles(stage.home);
    const reply = stage.run(['hook', moment.agent, event], JSON.stringify({ cwd, ...input }));
    drawn.said =
      reply && JSON.parse(reply).hookSpecificOutput.additionalContext.replaceAll(stage.home, history.about.home);
    if (restore) restore();
  }
  rmSync(stage.home, { recursive: true, force: true });
}

/** Makes the session's folder exist, on the branch that it began on. The repository has no commits. */
function checkOut(home, cwd, { remote, firstBranch }) {
  const git = (...args) => runOnce(['git', '-C', cwd, ...args], { env: environmentOf(home) });
  const isGone = !existsSync(cwd);
  if (!cwd.startsWith(home)) return undefined;
  if (isGone) {
    mkdirSync(cwd, { recursive: true });
    git('init', '-q');
    git('remote', 'add', 'origin', remote);
  }
  git('symbolic-ref', 'HEAD', `refs/heads/${firstBranch}`);
  return () => (isGone ? rmSync(cwd, { recursive: true }) : git('symbolic-ref', 'HEAD', 'refs/heads/main'));
}

/** The files that sessions edited exist too, empty and long unchanged, or the context would call them missing. */
function createEditedFiles(home) {
  const db = openStore(home);
  const edits = db.prepare(
    "SELECT DISTINCT cwd, target FROM actions JOIN sessions ON sessions.id = session_id WHERE kind = 'edit'",
  );
  for (const { cwd, target } of edits.all()) {
    const file = resolve(cwd ?? '/', target);
    if (!file.startsWith(`${cwd}/`) || !cwd.startsWith(`${home}/`) || !existsSync(cwd) || existsSync(file)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, '');
    utimesSync(file, 0, 0);
  }
  db.close();
}

function findFirstBranch(home, { id }) {
  const found = runOnce(['find', home, '-name', `*${id}.jsonl`]).stdout.split('\n')[0];
  const branch = found && /"(?:gitBranch|branch)": ?"([^"]+)"/.exec(readFileSync(found, 'utf8'))?.[1];
  return branch && branch !== 'HEAD' ? branch : 'main';
}

function toStart(drawn) {
  const input = { session_id: drawn.id, source: 'startup' };
  return { drawn, time: drawn.start, agent: drawn.agent, event: 'SessionStart', input };
}

/** Each failure is given to a session that has been told nothing yet. */
function toFailure(drawn) {
  const input = { session_id: `at-${drawn.time}`, tool_input: { command: drawn.target }, error: drawn.output };
  return { drawn, time: drawn.time, agent: 'claude', event: 'PostToolUseFailure', input };
}

function describeContext({ said, db, row, id, start, firstBranch }) {
  let number = 0;
  // Headings and the fixed frame are no lines of memory.
  const body = said.split('\n').slice(2, -2).filter(Boolean);
  const lines = body.map((line) => (line.startsWith('## ') ? line.slice(3) : `  [${++number}] ${line}`));
  const heading = `Session ${id} began at ${formatTime(start)} on the branch ${firstBranch}, and was given:`;
  return [heading, ...lines, '', 'It went on:', outlineSession(db, row, 3500)].join('\n');
}

const describeSummary = ({ db, row, id, title, summary }) =>
  `Session ${id}\nTitle: ${title}\n${summary}\n\nThe session:\n${outlineSession(db, row, 5000)}`;

const describeAdvice = (failure) =>
  [
    describeFailure(failure.db, failure),
    `ADVICE: ${failure.said || '(silent)'}`,
    ...failure.alike.map((earlier) => `EARLIER: ${describeFailure(failure.db, earlier)}`),
  ].join('\n\n');

function writeSample(part, items) {
  const body = items.map((item, at) => `## Item ${at + 1}\n\n${item}`);
  if (isWanted(part)) writeFileSync(join(folder, `${part}.md`), `${[INSTRUCTIONS[part], ...body].join('\n\n')}\n`);
}

function drawSamples() {
  const homes = resolve(options.homes ?? join(folder, '..', `${basename(folder)}-homes`));
  const histories = listHistories().map(({ name }) => prepare(name, homes));
  const seen = options.without.map((earlier) => readFileSync(join(earlier, 'contexts.md'), 'utf8')).join('');
  const isSeen = ({ id }) => seen.includes(`Session ${id} began`);
  const contexts = histories.flatMap(({ sessions }) =>
    sessions.toSorted((a, b) => isSeen(a) - isSeen(b)).slice(0, isWanted('contexts') ? CONTEXTS_PER_HISTORY : 0),
  );
  for (const session of contexts) session.firstBranch = findFirstBranch(join(homes, session.name), session);
  // The histories take turns, so that the longest does not fill the sample.
  const inTurns = histories.flatMap(({ sessions }) => sessions.map((session, at) => ({ session, at })));
  const summaries = inTurns.sort((a, b) => a.at - b.at).map(({ session }) => session);
  const pool = shuffle(isWanted('failures') ? histories.flatMap(({ failures }) => failures) : [], ({ time }) => time);
  const failures = [true, false].flatMap((isAlike) =>
    pool.filter(({ alike }) => alike.length > 0 === isAlike).slice(0, FAILURES_PER_KIND),
  );
  const moments = [...contexts.map(toStart), ...failures.map(toFailure)];
  for (const { name } of histories)
    replay(
      name,
      moments.filter(({ drawn }) => drawn.name === name),
    );
  writeSample('contexts', contexts.map(describeContext));
  writeSample('summaries', summaries.slice(0, SUMMARIES).map(describeSummary));
  writeSample('failures', shuffle(failures, ({ time }) => time).map(describeAdvice));
  if (!options.homes) rmSync(homes, { recursive: true });
}

if (options.score) printScores(folder);
else drawSamples();
