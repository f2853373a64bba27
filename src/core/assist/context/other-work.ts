// Work beside the session that was left off: other branches in flight, earlier sessions, and what they decided.
import { namesTask } from '../../base/text/names-task.ts';
import { DAY, toLocalDay } from '../../base/time.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { strikeRetiredWords } from '../../store/memories/corrected.ts';
import { hashContent } from '../../store/memories/rows.ts';
import { hasReason, listOpenTodos } from '../account/decisions.ts';
import { readExchanges } from '../account/exchanges.ts';
import { findLanding, readSessionWork } from '../account/landing.ts';
import { isRevisited } from '../account/overruled.ts';
import { isTrunk } from '../account/repository.ts';
import { readSummaryPart } from '../account/summary.ts';
import { quote } from '../quote.ts';
import type { Line, Section } from './budget.ts';
import type { ResolvedRequest } from './resolved-request.ts';
import { nameSession } from './session-lines.ts';
import type { Work } from './work.ts';

/** The sessions of a project, newest first, and the one that was left off. */
export interface Surroundings {
  chosen: StoredSession | undefined;
  others: StoredSession[];
  workOf(session: StoredSession): Work;
}

/** Work that was last touched this long before the chosen session has been dropped or forgotten. */
const RECENT = 14 * DAY;
const BRANCHES_ASKED = 5;
const BRANCHES_NAMED = 3;
const DECISIONS_NAMED = 3;

/** A line for each other branch that git shows unmerged. */
export function listBranches(resolved: ResolvedRequest, surroundings: Surroundings): Section {
  const { app, checkout, repository } = resolved;
  const { chosen, workOf } = surroundings;
  const asked = new Set<string>();
  const lines: Line[] = [];
  for (const session of listRecent(surroundings)) {
    if (lines.length === BRANCHES_NAMED || asked.size === BRANCHES_ASKED) break;
    const { branch } = session;
    if (!branch || branch === chosen?.branch || asked.has(branch) || isTrunk(checkout, branch)) continue;
    if (!repository?.hasBranch(branch) || workOf(session).weight !== 'real') continue;
    asked.add(branch);
    if (findLanding(repository, readSessionWork(app.db, session)).state !== 'open') continue;
    const why = 'git shows this branch unmerged';
    lines.push({ text: describeBriefly(resolved, workOf(session)), session: session.session, why });
  }
  return { name: 'branches', heading: 'Other branches in flight', share: 0.1, lines };
}

/**
 * One more session of this branch, if it came after the chosen one or has to-dos open.
 * Earlier work that is finished is recalled when a prompt takes it up.
 */
export function listEarlier(resolved: ResolvedRequest, surroundings: Surroundings): Section {
  const { checkout } = resolved;
  const { workOf, chosen } = surroundings;
  const section: Section = { name: 'recent', heading: 'Other recent sessions', share: 0.1, lines: [] };
  const other = listOfSameBranch(resolved, surroundings).find((session) => workOf(session).weight !== 'trivial');
  if (!other || !chosen || (checkout?.branch && other.branch && checkout.branch !== other.branch)) return section;
  const open = listUnlandedTodos(resolved, other);
  if (open.length === 0 && other.endedAt <= chosen.endedAt) return section;
  const text =
    describeBriefly(resolved, workOf(other)) + (open.length > 0 ? ` (left open: ${quote(open.join('; '), 70)})` : '');
  const why = open.length > 0 ? 'it left to-dos open on this branch' : 'it is the latest session on this branch';
  return { ...section, lines: [{ text, session: other.session, why }] };
}

function listUnlandedTodos({ app, repository }: ResolvedRequest, session: StoredSession): string[] {
  if (session.todos.every(({ status }) => status === 'completed')) return [];
  const work = readSessionWork(app.db, session);
  if (repository && 'commit' in findLanding(repository, work)) return [];
  return listOpenTodos(session.todos, readExchanges(app.db, session), work).map(({ content }) => content);
}

export function listRecentDecisions(resolved: ResolvedRequest, surroundings: Surroundings): Line[] {
  // A standing instruction is told as a rule, or has been taken back.
  const isMemory = (text: string): boolean =>
    resolved.app.db.value(
      "SELECT 1 FROM memories WHERE content_hash = ? AND +state <> 'pending'",
      hashContent(text),
    ) !== undefined;
  const sessions = listOfSameBranch(resolved, surroundings);
  const joinLater = (at: number): string =>
    [surroundings.chosen, ...sessions.slice(0, at)].map((later) => later?.summary ?? '').join('\n');
  return sessions
    .flatMap(({ summary, session, endedAt }, at) =>
      readSummaryPart(summary, 'decisions')
        .filter((decision) => hasReason(decision) && strikeRetiredWords(decision, resolved.retiredWords) === decision)
        .filter(
          (decision) =>
            !isMemory(decision) && !resolved.isInstructed(decision) && !isRevisited(decision, joinLater(at)),
        )
        .map((decision) => ({
          text: `- (${toLocalDay(endedAt)}) ${quote(decision, 70)}`,
          session,
          why: 'a recent decision, with its reason',
        })),
    )
    .slice(0, DECISIONS_NAMED);
}

function listRecent({ chosen, others }: Surroundings): StoredSession[] {
  const oldest = chosen ? Date.parse(chosen.endedAt) - RECENT : Number.POSITIVE_INFINITY;
  return others.filter(
    ({ endedAt, interactive }) => Date.parse(endedAt) >= oldest && interactive === chosen?.interactive,
  );
}

/** On a branch of its own, the sessions of that branch. On the trunk, those of the branch that was left off. */
function listOfSameBranch({ checkout }: ResolvedRequest, surroundings: Surroundings): StoredSession[] {
  const current = checkout?.branch;
  const wanted = current && !isTrunk(checkout, current) ? current : surroundings.chosen?.branch;
  return listRecent(surroundings).filter(({ branch }) => !branch || !wanted || branch === wanted);
}

function describeBriefly(resolved: ResolvedRequest, { session, requests }: Work): string {
  // A session that opened with "hi" has a title that says nothing.
  const title = (session.title && namesTask(session.title) ? session.title : requests[0]?.text) ?? session.title ?? '';
  return `- ${nameSession(resolved, session)} ${quote(strikeRetiredWords(title, resolved.retiredWords), 35)}`;
}
