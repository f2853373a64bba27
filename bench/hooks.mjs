// Times `context`, each hook and `wrap` as whole processes beside `node -e 0`, in the project with the most sessions.
//   node bench/hooks.mjs [--home usual|large|real] [--rounds 21] [--keep FOLDER] [--model]
// --keep holds on to the store, so that the next run need not ingest again. --model also times recall with the model.
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { assistant, bash, toLines, tool } from '../test/helpers/claude.js';
import { prepareHome } from './lib/homes.mjs';
import { AML, environmentOf, MODELS, printTable, runOnce, timeInterleaved } from './lib/timing.mjs';

const { values: options } = parseArgs({
  options: {
    home: { type: 'string', default: 'real' },
    rounds: { type: 'string', default: '21' },
    keep: { type: 'string' },
    model: { type: 'boolean' },
  },
});

const EMBED_PROJECT = fileURLToPath(new URL('lib/embed-project.mjs', import.meta.url));
const MEMORIES = 2000;
const EDITING_SESSIONS = 200;
const PROMPTS = {
  English: [
    'Why does the server return an error when the cache is opened by two workers?',
    'Which book did you recommend for my long train trip?',
  ],
  Chinese: ['我们上次说的那个数据库迁移的问题最后是怎么解决的？', '部署失败了，看看是不是缓存配置的问题'],
};
const ERROR = 'Error: Cannot find module "left-pad" required by build.js';

const scratch = options.keep ?? mkdtempSync(join(tmpdir(), 'aml-bench-'));
const cwd = join(scratch, 'project');
const env = environmentOf(scratch, { CLAUDE_CONFIG_DIR: join(prepareHome(options.home), '.claude') });
const aml = (args, input, more) => runOnce([process.execPath, AML, ...args], { cwd, env: { ...env, ...more }, input });
const hook = (event, input, more) => aml(['hook', 'claude', event], JSON.stringify({ cwd, ...input }), more);
const WITH_MODEL = { AML_MODELS_DIR: MODELS };
const run = Date.now();

function prepareStore() {
  mkdirSync(cwd, { recursive: true });
  aml(['ingest']);
  const [busiest] = JSON.parse(aml(['projects', '--json']).stdout).sort((a, b) => b.sessions - a.sessions);
  aml(['projects', 'link', busiest.projectId, cwd]);
  const memories = Array.from({ length: MEMORIES }, (_, index) => ({
    content:
      index % 2 ? `Service ${index} keeps its cache for ${index % 60} minutes` : `模块 ${index} 的数据库迁移要先备份`,
    category: ['general', 'lesson', 'user_pref'][index % 3],
    project: cwd,
  }));
  aml(['store', '--batch'], memories.map((memory) => JSON.stringify(memory)).join('\n'));
  addEdits();
}

const editHook = (session_id) =>
  hook('PreToolUse', { session_id, tool_input: { file_path: join(cwd, 'src', 'pool.ts') } });

/** The chat sets have no edits, so the project gets sessions that edit one file again and again, among many others. */
function addEdits() {
  const folder = join(scratch, 'edits');
  mkdirSync(folder);
  for (let index = 0; index < EDITING_SESSIONS; index++) {
    const turns = Array.from({ length: 10 }, (_, turn) => [
      `${PROMPTS.English[0]} ${turn}`,
      ...Array.from({ length: 5 }, (_, at) =>
        tool('Edit', { file_path: join(cwd, 'src', turn % 3 ? `part-${index}-${at}.ts` : 'pool.ts') }),
      ),
      assistant(
        `${'The workers now share one cache. '.repeat(30)}I reverted the lazy pool ${index}, since it deadlocked.`,
      ),
    ]);
    const options = { cwd, session: `edits-${index}`, time: Date.UTC(2020, 0, index) };
    writeFileSync(join(folder, `edits-${index}.jsonl`), toLines(turns.flat(), options).join(''));
  }
  aml(['ingest', folder]);
  if (!editHook('check').stdout.includes('lazy pool')) throw new Error('The hook before an edit found nothing.');
}

/** Adds a turn to a transcript, and has the hook read it. */
function captureTurn(event, round) {
  const [session, transcript] = [`${event}-${run}`, join(scratch, `${event}-${run}.jsonl`)];
  const turn = [
    `${PROMPTS.Chinese[0]} ${round}`,
    bash('npm run build', ERROR, { failed: true }),
    tool('Edit', { file_path: join(cwd, 'package.json') }),
    bash('npm run build', 'done'),
    assistant('The module was missing from package.json. 已经补上，构建通过。'),
  ];
  appendFileSync(transcript, toLines(turn, { cwd, session, time: Date.now() + round * 10_000 }).join(''));
  return hook(event, { session_id: session, transcript_path: transcript });
}

/** Stands in for Claude Code, and does nothing but call the start hook. */
function writeStub() {
  const stub = join(scratch, 'claude');
  const line = `echo '{"session_id":"wrapped","source":"startup"}' | '${process.execPath}' '${AML}' hook claude SessionStart --wrapped`;
  writeFileSync(stub, `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  return stub;
}

try {
  if (!existsSync(cwd)) prepareStore();
  // A process that has held the model takes some 20 ms longer to start each child, which would flatter every ratio.
  if (options.model) runOnce([process.execPath, EMBED_PROJECT, scratch, cwd]);
  const stub = writeStub();
  let prompts = 0;
  const prompt = (language, more) => (round) =>
    hook('UserPromptSubmit', { session_id: `prompt-${run}-${prompts++}`, prompt: PROMPTS[language][round % 2] }, more);
  const { node, ...medians } = timeInterleaved(
    {
      context: () => aml(['context']),
      'start hook': (round) => hook('SessionStart', { session_id: `start-${round}`, source: 'startup' }),
      'prompt hook, English': prompt('English'),
      'prompt hook, Chinese': prompt('Chinese'),
      ...(options.model && {
        'prompt hook with the model, English': prompt('English', WITH_MODEL),
        'prompt hook with the model, Chinese': prompt('Chinese', WITH_MODEL),
      }),
      'stop hook, one new turn': (round) => captureTurn('Stop', round),
      'end hook, one new turn': (round) => captureTurn('SessionEnd', round),
      'edit hook, a file’s first edit': (round) => editHook(`edit-${run}-${round}`),
      'edit hook, a later edit': () => editHook(`edit-${run}-0`),
      'failure hook': (round) =>
        hook('PostToolUseFailure', {
          session_id: `failure-${run}-${round}`,
          tool_input: { command: 'npm run build' },
          error: ERROR,
        }),
      'wrap, with its start hook': () => aml(['wrap', stub]),
    },
    Number(options.rounds),
  );
  console.log(`The ${options.home} home, with ${MEMORIES} memories. node -e 0 takes ${node.toFixed(1)} ms.\n`);
  printTable(
    ['work', '× node'],
    Object.entries(medians).map(([work, ms]) => [work, (ms / node).toFixed(1)]),
  );
} finally {
  if (!options.keep) rmSync(scratch, { recursive: true });
}
