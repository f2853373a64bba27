// What a session's last actions left behind: edited files, and an error that was not overcome.
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isLookingAround, isRetry, simplifyCommand } from '../../base/text/shell/commands.ts';
import { findErrorLine, isRefusal } from '../../base/text/shell/error-lines.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { isOutsideProject, toProjectPath } from '../../store/history/paths.ts';
import type { Step } from '../../store/history/steps.ts';
import { quote } from '../quote.ts';
import type { Line } from './budget.ts';
import type { ResolvedRequest } from './resolved-request.ts';

const AGENT_PLAN = /[/\\]\.\w+[/\\]plans[/\\]/;
const MISSING = ' (now missing)';
/**
 * Milliseconds after a session in which a write to a file still counts as its own.
 * A formatter may run just after the agent's last word.
 */
const WRITE_SLACK = 5000;

export function describeFiles(
  { project }: ResolvedRequest,
  session: StoredSession,
  steps: Step[],
  most: number,
): Line[] {
  const toName = (file: string): string => toProjectPath(file, [project?.root, session.cwd]);
  const edited = [
    ...new Set(steps.flatMap(({ kind, failed, target }) => (kind === 'edit' && !failed ? target : [])).reverse()),
  ];
  const inside = edited.filter((file) => !isOutsideProject(toName(file)));
  const files = inside.length > 0 ? inside : edited.filter((file) => !AGENT_PLAN.test(file));
  if (files.length === 0) return [];
  const changes = files.slice(0, most).map((file) => describeChange(session, file));
  const isAllGone = changes.length > 1 && changes.every((change) => change === MISSING);
  const names = changes.map((change, at) => quote(toName(files[at] ?? ''), 40, 0.7) + (isAllGone ? '' : change));
  const more = files.length > names.length ? ` and ${files.length - names.length} more` : '';
  const why = 'the session’s actions, latest first, checked against the disk';
  return [
    { text: `- Files edited: ${names.join(', ')}${more}${isAllGone ? ' (not in this checkout)' : ''}`, why, rank: 2 },
  ];
}

function describeChange({ cwd, endedAt }: StoredSession, file: string): string {
  if (!cwd || !existsSync(cwd)) return '';
  const path = resolve(cwd, file);
  if (!existsSync(path)) return MISSING;
  return statSync(path).mtimeMs > Date.parse(endedAt) + WRITE_SLACK ? ' (changed since)' : '';
}

export function describeLastError(steps: Step[], isAnswered: boolean): Line[] {
  const commands = steps.filter(({ kind, subagent }) => kind === 'command' && !subagent).slice(-30);
  if (!commands.some(({ failed }) => failed)) return [];
  const runs = commands.filter(({ target, output }) => !isLookingAround(target) && !isRefusal(output));
  const isOvercome = (failure: Step): boolean =>
    runs.some(({ id, failed, target }) => id > failure.id && failed === 0 && isRetry(failure.target, target));
  // A look that failed matters only where nothing was done or said after it.
  const failure = [...runs.slice(-3), ...commands.filter((step) => !isAnswered && step === steps.at(-1))].findLast(
    (step) => step.failed && !isRefusal(step.output) && !isOvercome(step),
  );
  if (!failure) return [];
  const [command, error] = [simplifyCommand(failure.target), findErrorLine(failure.output)];
  if (!error && failure !== steps.at(-1)) return [];
  const text = `- Last error: \`${quote(command, 30)}\` ${error ? `gave: ${quote(error, 60)}` : 'failed'}`;
  return [{ text, why: 'it failed, and did not pass afterwards', rank: 3 }];
}
