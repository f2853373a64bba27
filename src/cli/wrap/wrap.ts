import { resolve } from 'node:path';
import { describeLaunchFolder, type LaunchFolder, openLaunchFolder } from '../../core/agents/set-up/launch-folder.ts';
import {
  findTarget,
  type Plan,
  planLaunch,
  planUntouched,
  startsSession,
  type Target,
  writeLaunchFiles,
} from '../../core/agents/set-up/wrap.ts';
import { NO_MEMORY } from '../../core/assist/quote.ts';
import { type Config, readConfig } from '../../core/base/config/config.ts';
import { writeLog } from '../../core/base/log.ts';
import { captureAfterLaunch } from '../../core/ingest/capture.ts';
import { isLockError } from '../../core/store/db/db.ts';
import { learnNow } from '../../core/upkeep/consolidate/learn-now.ts';
import type { Cli } from '../cli.ts';
import { explainFailure } from '../failure.ts';
import type { JsonOption } from '../options.ts';
import { printNote } from '../output.ts';
import { type Briefing, type BriefingOptions, prepareBriefing, recordBriefing } from './briefing.ts';
import { printPlan } from './print-plan.ts';
import { endLike, runAgent } from './run-agent.ts';

export interface WrapOptions extends JsonOption, BriefingOptions {
  mcp?: boolean;
  quiet?: boolean;
  dryRun?: boolean;
  /** The folder to start the agent in, in place of the working folder. */
  cwd?: string;
}

/** Runs the agent. Whatever goes wrong with the memory, it still starts, and stderr gets one line. */
export async function wrap(cli: Cli, word: string, args: string[], options: WrapOptions): Promise<void> {
  const { cwd = cli.env.cwd, dryRun } = options;
  const config = readConfigIfValid(cli);
  const target = findTarget(cli, config, word, args);
  if (!startsSession(target)) {
    const plan = planUntouched(target);
    return dryRun ? printPlan(cli, plan, cwd, options) : endLike(await runAgent(cli, plan, cwd));
  }
  const workplace = resolve(cwd, target.agent?.readFolder?.(target.args) ?? '.');
  const briefing = await prepareBriefing(cli, target, workplace, options);

  const withMcp = options.mcp !== false && config['wrap.mcp'] === true;
  const planIn = (folder: string): Plan => planBriefed(cli, target, briefing, { ...options, withMcp, folder });
  if (dryRun) {
    const plan = planIn(describeLaunchFolder(cli.paths, target.agent));
    announce(briefing, plan, { ...options, quiet: true });
    return printPlan(cli, plan, cwd, options);
  }
  const startedAt = cli.env.now();
  const open = (): LaunchFolder => openLaunchFolder(cli.paths, target.agent);
  const ending = await withLaunchFiles(open, planIn, (plan, failure) => {
    if (failure) briefing.warning = `${explainFailure(cli, failure)} The agent starts without its memory.`;
    if (plan && !plan.limitation && plan.covers !== 'hooks') recordBriefing(cli, target, workplace, briefing);
    return runAgent(cli, plan ?? planUntouched(target), cwd, () => announce(briefing, plan, options));
  });
  if (briefing.context) await recordSession(cli, target.name, workplace, startedAt, briefing.warning !== undefined);
  endLike(ending);
}

/** Reads the settings, or gives none if config.toml is broken. The briefing reports that fault. */
function readConfigIfValid(cli: Cli): Partial<Config> {
  try {
    return readConfig(cli.paths.config);
  } catch {
    return {};
  }
}

function planBriefed(
  cli: Cli,
  target: Target,
  { context }: Briefing,
  { budget, query, from, withMcp, folder }: BriefingOptions & { withMcp: boolean; folder: string },
): Plan {
  if (!context && target.agent) return planUntouched(target, true);
  const hookFlags = Object.entries({ budget, query, from }).flatMap(([name, value]) =>
    value ? `--${name}=${value}` : [],
  );
  return planLaunch(cli, target, { context: context?.text ?? NO_MEMORY, folder, withMcp, hookFlags });
}

/**
 * Writes a launch's temporary files and calls `run` with its plan.
 * If they cannot be written, `run` gets the reason instead.
 */
async function withLaunchFiles<Result>(
  open: () => LaunchFolder,
  planIn: (folder: string) => Plan,
  run: (plan: Plan | undefined, failure?: unknown) => Promise<Result>,
): Promise<Result> {
  let folder: LaunchFolder | undefined;
  let outcome: Parameters<typeof run>;
  try {
    folder = open();
    const plan = planIn(folder.path);
    writeLaunchFiles(plan);
    outcome = [plan];
  } catch (error) {
    outcome = [undefined, error];
  }
  try {
    return await run(...outcome);
  } finally {
    folder?.remove();
  }
}

function announce({ summary, warning }: Briefing, plan: Plan | undefined, { quiet }: WrapOptions): void {
  const line = warning ?? (plan?.limitation ? `no context was injected: ${plan.limitation}.` : !quiet && summary);
  if (line) printNote(`aml: ${line}`);
}

async function recordSession(
  cli: Cli,
  agent: string,
  folder: string,
  startedAt: number,
  hasWarned: boolean,
): Promise<void> {
  try {
    await captureAfterLaunch(cli.open(), agent, folder, startedAt);
    await learnNow(cli.open());
  } catch (error) {
    writeLog(cli, 'wrap: the session was not read', error);
    // The session stays in its transcript, and is read at the next start.
    if (!hasWarned && !isLockError(error))
      printNote(`aml: the session was not recorded yet. ${explainFailure(cli, error)}`);
  }
}
