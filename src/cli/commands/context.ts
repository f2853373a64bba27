import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { buildContext, type Context, type ContextItem } from '../../core/assist/context/context.ts';
import { resolvePath } from '../../core/base/environment.ts';
import { describeError } from '../../core/base/errors.ts';
import { countOf, toOneLine } from '../../core/base/text/shorten.ts';
import { freshen } from '../../core/ingest/freshen.ts';
import { isStoreEmpty } from '../../core/store/housekeeping/stats.ts';
import { resolveProject, resolveProjectScope } from '../../core/store/projects/resolve.ts';
import { learnNow } from '../../core/upkeep/consolidate/learn-now.ts';
import { checkAgentOption } from '../agent-option.ts';
import type { Cli } from '../cli.ts';
import { paint, plain } from '../format.ts';
import { describe, type JsonOption, toCount } from '../options.ts';
import { printData, printNote } from '../output.ts';

interface Options extends JsonOption {
  project?: string;
  agent?: string;
  query?: string;
  from?: string;
  budget?: number;
  explain?: boolean;
}

const OMISSIONS_NAMED = 15;

export default function define(command: Command, cli: Cli): void {
  describe(command, 'Print what an agent is told at its start.', [
    'aml context --agent codex --explain',
    'aml context --query 数据库迁移 --budget 800',
  ])
    .option('--project <folder>', 'for this project, by folder or name')
    .option('--agent <name>', 'leave out what this agent loads by itself')
    .option('--from <session>', 'hand that session’s work over: its goal, decisions, dead ends and what is open')
    .option('--query <text>', 'add what is on record about this task')
    .option('--budget <tokens>', 'at most this many tokens (default: context.budget)', toCount)
    .option('--explain', 'say why each line is there, and what did not fit')
    .action(async (options: Options) => {
      const app = cli.open();
      checkAgentOption(app, options.agent);
      const named = options.project ?? '.';
      const path = resolvePath(app.env, named);
      const folder = existsSync(path) ? path : (resolveProject(app, named)?.root ?? path);
      const { problem, isBehind } = await freshen(app, folder);
      await learnNow(app);
      const project = options.project === undefined ? undefined : resolveProjectScope(app, named);
      const context = buildContext(app, { ...options, folder, project, isBehind });
      printData(options, context, () => (options.explain ? explain(context) : context.text));
      if (problem) printNote(`aml: new transcripts were not read. ${describeError(problem)}`);
      if (context.hint) printNote(context.hint);
      if (isStoreEmpty(app)) printNote(await (await import('../first-run.ts')).describeFirstRun(app));
    });
}

function explain({ text, tokens, budget, items, omitted }: Context): string {
  const reasons = new Map(items.map((item) => [item.text, item.why]));
  const note = (why: string): string => paint('dim', `    ↳ ${plain(why)}`);
  const annotated = text
    .split('\n')
    .map((line) => (reasons.has(line) ? `${line}\n${note(reasons.get(line) ?? '')}` : line));
  const name = (item: ContextItem): string => `${toOneLine(item.text, 90)}\n${note(`${item.section}: ${item.why}`)}`;
  return [
    ...annotated,
    '',
    `About ${tokens} of ${budget} tokens. ${omitted.length > 0 ? 'Did not fit:' : 'Everything fitted.'}`,
    ...omitted.slice(0, OMISSIONS_NAMED).map(name),
    ...(omitted.length > OMISSIONS_NAMED ? [`…and ${countOf(omitted.length - OMISSIONS_NAMED, 'more line')}.`] : []),
  ].join('\n');
}
