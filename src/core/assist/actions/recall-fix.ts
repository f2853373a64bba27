// What the failure hook says. Unlike `fix`, which shows the record, it advises, and so speaks only of plain remedies.

import { listGroups } from '../../base/group.ts';
import { hashQuickly } from '../../base/hash.ts';
import { listEffectiveCommands, nameCommand, splitCommand } from '../../base/text/shell/commands.ts';
import {
  dropShellName,
  type Failure,
  listFindings,
  nameFailedTest,
  toCause,
  toSignature,
} from '../../base/text/shell/error-lines.ts';
import { ErrorPattern } from '../../base/text/shell/error-pattern.ts';
import { findPlace, isElsewhere } from '../../base/text/shell/error-place.ts';
import { findLintRule, toKind, toMessage } from '../../base/text/shell/findings.ts';
import { isHarmful } from '../../base/text/shell/harm.ts';
import {
  type Attempt,
  explainRecovery,
  hasManyCauses,
  mayBeBlocked,
  type Recovery,
  readFailure,
  traceRecovery,
} from '../../base/text/shell/recovery.ts';
import { describeVariant, suitsCommand } from '../../base/text/shell/variants.ts';
import { dropMiddle } from '../../base/text/shorten.ts';
import { toLocalDay } from '../../base/time.ts';
import type { App } from '../../store/app.ts';
import type { Db } from '../../store/db/db.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { toProjectPath } from '../../store/history/paths.ts';
import { citeSession } from '../../store/history/sessions.ts';
import type { Project } from '../../store/projects/projects.ts';
import { quote } from '../quote.ts';
import { COMMANDS, findOccurrences, type Occurrence, readFollowing } from './fix.ts';
import { findSandboxRemark, findStatedRemedy } from './stated-remedy.ts';
import { readSession } from './surrounding-turns.ts';

/** The failure at hand. */
interface Present {
  command: string;
  output: string;
  failure: Failure;
}

/** An earlier time that the error occurred, and what followed. */
interface Precedent {
  occurrence: Occurrence;
  failure: Failure;
  session: StoredSession;
  following: Attempt[];
  recovery: Recovery | undefined;
}

const MOST_FILES_ADVISED = 2;
const KINDS_LOOKED_UP = 3;
const PRECEDENTS_FOLLOWED = 30;

/** Lines for the agent, only where the same error was plainly and safely overcome in this project. */
export function recallFix(
  { db }: App,
  call: { command: string; output: string },
  project: Project,
): { key: string; lines: string[] } | undefined {
  const [command, output] = [call.command, dropMiddle(call.output, 20_000)];
  const failures = listFailures({ kind: 'command', target: command, failed: 1, output });
  for (const [failure] of listGroups(failures, identify).slice(0, KINDS_LOOKED_UP)) {
    for (const precedent of findPrecedents(db, failure, project)) {
      const advice = advise(db, precedent, { command, output, failure });
      if (!advice) continue;
      const { occurrence, session, recovery } = precedent;
      const when = `on ${toLocalDay(occurrence.time)} (session ${quote(citeSession(db, session.session), 20)})`;
      const error = quote(dropShellName(precedent.failure.line), 50, 0.6);
      return {
        key: `fix:${hashQuickly(recovery?.variant || failure.topic === 'code' ? identify(failure) : toSignature(failure.line))}`,
        lines: [`A record, not an order: ${when} this error was overcome: ${error}`, ...advice],
      };
    }
  }
  return undefined;
}

/** The failure that a command states, and a linter's other findings. A compiler's often follow from its first. */
function listFailures(attempt: Omit<Attempt, 'time' | 'subagent'>): Failure[] {
  const first = readFailure(attempt);
  const others = first?.topic === 'code' ? listFindings(attempt.output).slice(1).filter(findLintRule) : [];
  return first ? [first, ...others.map((line): Failure => ({ line, topic: 'code' }))] : [];
}

/** Gives what two occurrences of one error share. */
function identify({ line, topic }: Failure): string {
  return (topic === 'code' && toKind(line)) || toCause(line);
}

function* findPrecedents(db: Db, wanted: Failure, project: Project): Generator<Precedent> {
  const identity = identify(wanted);
  const isFinding = wanted.topic === 'code';
  const pattern = new ErrorPattern(identity);
  if (!pattern.isDistinct && !new ErrorPattern(toSignature(wanted.line)).isDistinct) return;
  const rule = isFinding && findLintRule(wanted.line);
  let left = PRECEDENTS_FOLLOWED;
  for (const occurrence of findOccurrences(db, COMMANDS, rule ? [rule] : pattern.clues, { project })) {
    const alike = listFailures(occurrence).filter((one) => identify(one) === identity);
    const failure = alike.find(({ line }) => toMessage(line) === toMessage(wanted.line)) ?? alike[0];
    if (!failure) continue;
    const [session, following] = [readSession(db, occurrence), readFollowing(db, occurrence)];
    const recovery = traceRecovery(occurrence, failure, following, session.cwd);
    yield { occurrence, failure, session, following, recovery };
    if (--left === 0) return;
  }
}

function advise(db: Db, precedent: Precedent, present: Present): string[] | undefined {
  const { occurrence, failure, session, recovery } = precedent;
  const way = recovery && explainRecovery(recovery, failure);
  const unblocking = (!way || way === 'edits') && mayBeBlocked(failure) && adviseOnSandbox(db, precedent);
  if (unblocking) return unblocking;
  if (!recovery) return undefined;
  const { variant, ran, passed, passedAt } = recovery;
  if (variant) {
    const isSuited = way && splitCommand(present.command).some((part) => suitsCommand(variant, part));
    return isSuited ? [`- ${quote(describeVariant(variant), 120)}`] : undefined;
  }
  if (way === 'retry') return ['- Nothing was changed: it went through on a later try.'];
  const place = findPlace(occurrence.output, failure.line);
  // A command mends an error wherever it shows, but an edit mends it in one place.
  const isSame =
    toSignature(failure.line) === toSignature(present.failure.line) &&
    !(recovery.edited.length > 0 && isElsewhere(place, findPlace(present.output, present.failure.line)));
  const test = isSame && recovery.edited.length + ran.length === 0 && nameFailedTest(occurrence.output);
  if (test && test === nameFailedTest(present.output))
    return ['- The same test failed, and then passed with nothing changed. It may be flaky: run it again first.'];
  const mayQuote =
    recovery.edited.length > 0 &&
    !hasManyCauses(failure) &&
    !ran.some(isHarmful) &&
    (isSame || failure.topic === 'code');
  const remark =
    mayQuote && findStatedRemedy(db, occurrence, { line: failure.line, passedAt, present: present.output, isSame });
  const said = remark ? [`- The agent said: ${quote(remark, 80)}`] : undefined;
  // A finding in another file has the same remedy, but only words can carry it over.
  if (!way || !isSame) return said;
  const edited = recovery.edited.map((path) => toProjectPath(path, [session.project, session.cwd]));
  // Among many edits, nothing tells which one helped. That the file which the error names was edited is no news.
  const isNamed = (path: string): boolean => `${failure.line} ${place ?? ''}`.includes(path.split('/').at(-1) ?? path);
  const isTelling =
    edited.length <= MOST_FILES_ADVISED && (!edited.some(isNamed) || (ran.length > 0 && failure.topic !== 'code'));
  if (way === 'edits' && !isTelling) return said;
  return [
    ...(said ?? []),
    edited.length > 0 && `- Edited: ${quote(edited.join(', '), 60)}`,
    ran.length > 0 && `- Ran: ${quote(ran.join('; '), 80)}`,
    `- Then passed: ${quote(passed, 50)}`,
  ].filter((line) => typeof line === 'string');
}

/** A run outside the sandbox is recorded like any other, so only the agent's words tell why it passed. */
function adviseOnSandbox(db: Db, { occurrence, following }: Precedent): string[] | undefined {
  const names = splitCommand(occurrence.target).map(nameCommand);
  const passing = following.find(
    (step) =>
      step.kind === 'command' &&
      step.failed === 0 &&
      !readFailure(step) &&
      listEffectiveCommands(step.target).some((command) => names.includes(nameCommand(command))),
  );
  const remark = passing && findSandboxRemark(db, occurrence, passing.time);
  return remark ? [`- The agent said: ${quote(remark, 80)}`] : undefined;
}
