import { UsageError } from '../../base/errors.ts';
import { groupBy } from '../../base/group.ts';
import { normalize } from '../../base/text/normalize.ts';
import { isLookingAround, nameCommand, splitWords } from '../../base/text/shell/commands.ts';
import { isRefusal } from '../../base/text/shell/error-lines.ts';
import { isHarmful } from '../../base/text/shell/harm.ts';
import { nameJob } from '../../base/text/shell/recipes.ts';
import { readFailure } from '../../base/text/shell/recovery.ts';
import { isStopTerm } from '../../base/text/stop-words.ts';
import { splitWord } from '../../base/text/words.ts';
import type { App } from '../../store/app.ts';
import type { Step } from '../../store/history/steps.ts';
import { createRecipeReader } from './step-recipes.ts';
import { type ActionScope, inProject, type Origin, readSession, toOrigin } from './surrounding-turns.ts';

/** A command as it was really run, with its folder and the steps that led up to it. The origin is that of its last run. */
export interface Usage extends Origin {
  command: string;
  runs: number;
  failures: number;
  /** Null where no result was recorded. */
  lastFailed: boolean | null;
}

const DEFAULT_LIMIT = 5;
const STEPS_READ = 5000;
/** A command is dropped if the best one scores this many times more. */
const LEAD = 12;
/** What people call a job, and what its commands are called. The first two words of a line ask for it. */
const SYNONYMS = [
  'test 测试 单测 pytest vitest jest rspec',
  'build 构建 编译 打包 compile',
  'lint linter 代码检查 eslint ruff clippy vet biome',
  'format 格式化 fmt gofmt prettier',
  'typecheck type 类型检查 类型 tsc mypy pyright',
  'deploy 部署 上线',
  'release publish 发布 deploy',
  'start 启动 dev serve',
  'install 安装 依赖',
  'migrate 迁移 migration',
  'commit 提交',
  'push 推送',
].map((line) => line.split(' '));
/** Words of a question that say nothing about which command is meant. */
const FILLER = /^(run|command|use|here|project|check)$/;

/** Programs whose first argument is a file or an address, and no subcommand. */
const TAKES_OPERANDS = /^(?:mkdir|mv|cp|touch|chmod|ln|sed|perl|tee|open|curl|wget)\b/;

/** The commands that have these words, or else one of them, those that worked most often first. */
export function findUsages(app: App, words: string, scope: ActionScope = {}): Usage[] {
  const wanted = toAlternatives(words);
  if (wanted.length === 0)
    throw new UsageError('There are no words to look for.', 'Name a job or a tool: aml how test');
  const usages = findWithAll(app, wanted, scope);
  if (usages.length > 0 || wanted.length === 1) return usages;
  const partial = wanted.slice(0, 4).map((word) => findWithAll(app, [word], scope));
  return partial.find(([first]) => first && !isLookingAround(first.command)) ?? [];
}

function findWithAll(app: App, wanted: string[][], scope: ActionScope): Usage[] {
  const steps = app.db.all<Step>(
    `SELECT id, session_id AS session, time, kind, target, failed, output, subagent FROM actions
     WHERE ${inProject(scope)} AND kind = 'command'
       AND EXISTS (SELECT 1 FROM json_each(:words) WHERE instr(lower(target), value))
     ORDER BY time DESC, id DESC LIMIT ${STEPS_READ}`,
    { project: scope.project?.id ?? null, words: JSON.stringify(wanted[0]) },
  );
  const sessions = [...new Set(steps.map(({ session }) => session))];
  const readers = new Map(
    sessions.map((session) => [session, createRecipeReader(app.db, readSession(app.db, { session }))]),
  );
  const found = steps
    .filter(({ output }) => !isRefusal(output))
    .flatMap((step) => {
      const fits = (readers.get(step.session)?.(step) ?? []).flatMap(({ command, line }) => {
        const part = findAnswer(command, wanted);
        return part ? { line, part, step } : [];
      });
      // A pipe such as `| tail` hides the exit code.
      if (fits.length > 0 && readFailure(step)) step.failed = 1;
      return fits;
    });
  // `cargo build --release` is an answer only where no command is named for the job.
  const named = found.filter(({ part }) => part === 'name');
  return [...groupBy(named.length > 0 ? named : found, ({ line }) => line)]
    .map(([command, fits]) => {
      const own = [...new Set<Step>(fits.map(({ step }) => step))];
      return { command, own, score: rate(command, own) };
    })
    .sort((a, b) => b.score - a.score)
    .filter(({ score }, _, [best]) => score >= Math.min((best?.score ?? 0) / LEAD, best?.score ?? 0))
    .slice(0, scope.limit ?? DEFAULT_LIMIT)
    .map(({ command, own }) => {
      const last = own[0] as Step;
      const counts = { runs: own.length, failures: own.filter(({ failed }) => failed).length };
      const lastFailed = last.failed === null ? null : last.failed === 1;
      return { command, ...counts, lastFailed, ...toOrigin(readSession(app.db, last), last.time) };
    });
}

/** Lists, for each word of the question, the spellings of which a command must have one. */
function toAlternatives(text: string): string[][] {
  const lower = normalize(text).toLowerCase().slice(0, 1000);
  const words = lower.match(/[^\s\u3000-\u9fff,?]+/g) ?? [];
  const telling = words.filter((word) => !FILLER.test(word) && !isStopTerm(splitWord(word)[0] ?? ''));
  const chinese = SYNONYMS.filter((group) => group.some((word) => word > '\u3000' && lower.includes(word)));
  const english = (telling.length + chinese.length > 0 ? telling : words).map((word) => {
    const stem = /^[a-z]+$/.test(word) ? (splitWord(word)[0] ?? word) : word;
    const group = SYNONYMS.find((names) => names.slice(0, 2).some((name) => splitWord(name)[0] === stem));
    return group ?? [word.startsWith(stem) ? stem : word];
  });
  const known = [...english, ...chinese];
  return known.length > 0 ? known : (lower.match(/[\u3400-\u9fff]+/g) ?? []).map((run) => [run]);
}

function hasAll(command: string, wanted: string[][]): boolean {
  const lower = command.toLowerCase();
  return wanted.every((spellings) => spellings.some((spelling) => lower.includes(spelling)));
}

/** Whether a word of the text starts or ends so: `pylint` has "lint", but `trufflehog` has no "ruff". */
function hasAtEdge(text: string, part: string): boolean {
  const around = text.split(part);
  return around.slice(1).some((after, at) => !/[a-z]$/.test(around[at] ?? '') || !/^[a-z]/.test(after));
}

/**
 * Where a command has all of the words, the part of it in which one of them tells its job.
 * In `git add test/a.js`, `rm -r release` or a commit message, the word tells none.
 */
function findAnswer(command: string, wanted: string[][]): 'name' | 'option' | undefined {
  if (!hasAll(command, wanted)) return undefined;
  const name = nameCommand(command);
  const asked = wanted.map(([first = '']) => first);
  // A command that harms or only looks is given only to someone who asks for just that.
  if (isHarmful(command) && !isHarmful(` ${asked.join(' ')}`)) return undefined;
  if (isLookingAround(command)) {
    // Who asks for "test" or "type" means the job, and not the shell's command of that name.
    const programs = wanted.filter((spellings) => spellings.length === 1).flat();
    const isAsked = (word: string, at: number): boolean =>
      programs.includes(word) && (at === 0 || /^g(?:it|h) /.test(name));
    return name.split(' ').some(isAsked) ? 'name' : undefined;
  }
  const tells = (text: string): boolean => wanted.flat().some((spelling) => hasAtEdge(text.toLowerCase(), spelling));
  if (TAKES_OPERANDS.test(name)) return tells(name.split(' ')[0] ?? '') ? 'name' : undefined;
  if (tells(nameJob(command))) return 'name';
  return splitWords(command).some((word) => word.startsWith('-') && tells(word)) ? 'option' : undefined;
}

function rate(command: string, runs: Step[]): number {
  const passed = runs.filter(({ failed }) => !failed);
  const proof = new Set(passed.map(({ session }) => session)).size + Math.log2(1 + passed.length) + runs.length / 10;
  return proof - command.length / 1000;
}
