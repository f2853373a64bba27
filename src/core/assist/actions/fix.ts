import { UsageError } from '../../base/errors.ts';
import { listGroups } from '../../base/group.ts';
import { isLookingAround, listEffectiveCommands, simplifyCommand } from '../../base/text/shell/commands.ts';
import {
  findFailure,
  isRefusal,
  listTellingLines,
  looksLikeError,
  toSignature,
} from '../../base/text/shell/error-lines.ts';
import { ErrorPattern } from '../../base/text/shell/error-pattern.ts';
import { findPlace, isElsewhere } from '../../base/text/shell/error-place.ts';
import { toMessage } from '../../base/text/shell/findings.ts';
import { type Attempt, readFailure, STEPS_FOLLOWED, traceRecovery } from '../../base/text/shell/recovery.ts';
import type { App } from '../../store/app.ts';
import type { Db } from '../../store/db/db.ts';
import { toProjectPath } from '../../store/history/paths.ts';
import type { Step } from '../../store/history/steps.ts';
import { type ActionScope, findRemark, inProject, type Origin, readSession, toOrigin } from './surrounding-turns.ts';

/** What happened after an error, one time that it occurred. */
export interface Fix extends Origin {
  /** The matching line. */
  error: string;
  /** What failed; null where the person pasted the error. */
  command: string | null;
  /** The files edited and the commands run, up to `passed`. */
  edited: string[];
  ran: string[];
  /** The same or a like command that then went through. Without one, no steps are given, unless the error was pasted. */
  passed: string | null;
  /** What the agent made of the error. */
  explanation: string | null;
}

export type Occurrence = Attempt & Pick<Step, 'session'>;

const DEFAULT_LIMIT = 3;
const OCCURRENCES_READ = 200;
const OCCURRENCES_FOLLOWED = 15;
/** After an error that the person pasted no command can be retried, so the next few steps are shown. */
const STEPS_AFTER_PASTE = 5;
/** Matches a number at the end of a few typed words, such as a port or a status. */
const LAST_NUMBER = /(?<=^(?:\S+ ){0,3})\d{3,5}$/;

const ACTIONS = 'SELECT session_id AS session, time, subagent, kind, target, failed, output FROM actions';
/** Commands that exited with 0 are read too, since a pipe such as `| tail` hides the exit code. */
export const COMMANDS = `${ACTIONS} WHERE kind = 'command'`;
const FAILED_TOOLS = `${ACTIONS} WHERE kind <> 'command' AND failed`;
const PASTES = `SELECT session_id AS session, time, subagent, 'pasted' AS kind, '' AS target, 1 AS failed, text AS output
  FROM messages WHERE role = 'user' AND subagent IS NULL`;

/** What was done after this error before, proven remedies first. `error` is a line or a whole output. */
export function findFixes({ db }: App, error: string, scope: ActionScope = {}): Fix[] {
  if (!/[\p{L}]/u.test(error)) throw new UsageError('The error text has no words.', 'Give a line of the error.');
  // A single line is what the user picked, while a whole output may hold no error at all.
  const [only = '', ...others] = error.trim().split('\n');
  const failure = findFailure(error);
  const stated = others.length > 0 ? (failure?.line ?? '') : only;
  const isFinding = failure?.topic === 'code';
  const message = isFinding ? toMessage(stated) : stated;
  const pattern = new ErrorPattern(message, LAST_NUMBER.exec(stated) ?? []);
  if (pattern.words.length === 0) return [];
  // A compiler words a finding the same each time, and has others with the same words in another order.
  const isSame = (line: string): boolean =>
    pattern.matches(line) && (!isFinding || toSignature(line).includes(toSignature(message)));
  const place = findPlace(error, stated);
  const follow = (sources: string[]): Fix[] => {
    const fixes = sources
      .flatMap((source) => findOccurrences(db, source, pattern.clues, scope))
      .flatMap((occurrence) => {
        const line = listTellingLines(occurrence.output).find(isSame);
        if (!line || !isSighting(occurrence)) return [];
        return { occurrence, line, isApart: isElsewhere(place, findPlace(occurrence.output, line)) };
      })
      .sort((a, b) => Number(a.isApart) - Number(b.isApart) || b.occurrence.time - a.occurrence.time)
      .slice(0, OCCURRENCES_FOLLOWED)
      .map(({ occurrence, line, isApart }) => ({ isApart, fix: toFix(db, occurrence, line) }))
      // The edits that mended an exception in one file say nothing of the same words from another.
      .filter(({ isApart, fix }) => !(isApart && failure?.topic === 'test' && fix.edited.length > 0));
    const rate = ({ passed, edited, ran }: Fix): number => (passed ? 2 : 0) + Number(edited.length + ran.length > 0);
    fixes.sort((a, b) => rate(b.fix) - rate(a.fix));
    // Failed attempts within one session all lead to the same end.
    return listGroups(fixes, ({ fix }) => fix.session).map(([{ fix }]) => fix);
  };
  const fixes = follow([COMMANDS, FAILED_TOOLS]);
  const isProven = fixes.some(({ passed }) => passed);
  return (isProven ? fixes : [...fixes, ...follow([PASTES])]).slice(0, scope.limit ?? DEFAULT_LIMIT);
}

/** The latest rows of a source whose output has all of the words. */
export function findOccurrences(db: Db, source: string, words: string[], scope: ActionScope): Occurrence[] {
  return db.all<Occurrence>(
    `${source} AND ${inProject(scope)} AND NOT EXISTS (SELECT 1 FROM json_each(:words) WHERE NOT instr(lower(output), value))
     ORDER BY failed DESC, time DESC LIMIT ${OCCURRENCES_READ}`,
    { project: scope.project?.id ?? null, words: JSON.stringify(words) },
  );
}

/** A command that only displayed an error's text, as when it printed source code, is no sighting of the error. */
function isSighting(occurrence: Occurrence): boolean {
  const { kind, failed, target, output } = occurrence;
  if (isRefusal(output)) return false;
  if (kind !== 'command' || readFailure(occurrence)) return true;
  return isLookingAround(target)
    ? failed === 1 && output.split('\n').length <= 5
    : failed === 1 || looksLikeError(output);
}

export function readFollowing(db: Db, { session, time, subagent }: Occurrence): Attempt[] {
  return db.all<Attempt>(
    `${ACTIONS} WHERE session_id = ? AND time > ? AND subagent IS ? AND kind IN ('edit', 'command')
     ORDER BY time, id LIMIT ${STEPS_FOLLOWED}`,
    ...[session, time, subagent],
  );
}

function toFix(db: Db, occurrence: Occurrence, error: string): Fix {
  const { kind, target } = occurrence;
  const session = readSession(db, occurrence);
  const following = readFollowing(db, occurrence);
  const nameFile = (path: string): string => toProjectPath(path, [session.project, session.cwd]);
  const failure = { topic: readFailure(occurrence)?.topic ?? 'other', line: error } as const;
  const recovery = kind === 'command' ? traceRecovery(occurrence, failure, following, session.cwd) : undefined;
  const next = kind === 'pasted' ? following.slice(0, STEPS_AFTER_PASTE).filter(({ failed }) => !failed) : [];
  const edited = recovery?.edited ?? next.flatMap((step) => (step.kind === 'edit' ? step.target : []));
  const ran =
    recovery?.ran ?? next.flatMap((step) => (step.kind === 'command' ? listEffectiveCommands(step.target) : []));
  const command = kind === 'command' ? simplifyCommand(target) : `${kind} ${nameFile(target)}`;
  return {
    error,
    command: kind === 'pasted' ? null : command,
    edited: [...new Set(edited.map(nameFile))],
    ran,
    passed: recovery?.passed ?? null,
    explanation: findRemark(db, occurrence, 'after'),
    ...toOrigin(session, occurrence.time),
  };
}
