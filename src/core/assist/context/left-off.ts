import { HOUR } from '../../base/time.ts';
import type { StoredSession, Todo } from '../../store/history/history.ts';
import { readSteps, type Step } from '../../store/history/steps.ts';
import { listOpenTodos } from '../account/decisions.ts';
import type { Deliveries } from '../account/deliveries.ts';
import { type Exchange, type Prompt, readExchanges } from '../account/exchanges.ts';
import { describeRequest, listRequests, namesSubject } from '../account/goal.ts';
import { findLanding, type Landing, readSessionWork } from '../account/landing.ts';
import { measureWidth } from '../account/prose.ts';
import { isTrunk } from '../account/repository.ts';
import { quote } from '../quote.ts';
import type { Line } from './budget.ts';
import type { Choice } from './choose-session.ts';
import { describeDeadEnds } from './dead-ends.ts';
import { describeInBrief } from './in-brief.ts';
import { describeFiles, describeLastError } from './last-steps.ts';
import type { ResolvedRequest } from './resolved-request.ts';
import {
  condense,
  describeDecisions,
  describeEnd,
  describeFate,
  describeLanding,
  describeOpen,
  describeOrigin,
  describeRequests,
  describeResults,
  describeSession,
  endsInAnswer,
} from './session-lines.ts';
import type { Work } from './work.ts';

const LAST_STEPS = 400;
/** People who come back after this long to work that left nothing open mostly turn to something else. */
const BREAK = HOUR;
/** The columns of the last request and its answer, and the number of files named. */
const SIZES = {
  fresh: { request: 240, answer: 280, files: 8 },
  settled: { request: 110, answer: 130, files: 3 },
};
const PLEASANTRY = 40;
const CUT_OFF = 'Its record ends in the middle of a turn, so the work may be unfinished.';

/** What is known of the chosen session. */
interface Account {
  work: Work;
  session: StoredSession;
  exchanges: Exchange[];
  deliveries: Deliveries;
  steps: Step[];
  todos: Todo[];
  landing: Landing;
  /** It ended in an answer, with no to-do open. */
  isAtRest: boolean;
  /** Git shows its work in the trunk. */
  isOver: boolean;
  /** All is committed, and nothing but that was asked for since. */
  isWrappedUp: boolean;
}

/** What was asked, done and left in the chosen session. The less likely that the work goes on, the less is told. */
export function describeLeftOff(resolved: ResolvedRequest, choice: Choice): Line[] {
  const account = readAccount(resolved, choice.work);
  const { session, isOver, isWrappedUp, isAtRest } = account;
  const isBehindUs = isOver || isWrappedUp || account.landing.state === 'gone' || hasMovedOn(resolved, account);
  const tell = isTakenUp(resolved, session)
    ? tellInFull
    : isBehindUs
      ? tellAsDone
      : isAtRest
        ? tellAsAnswered
        : tellInFull;
  const [heading, ...lines] = tell(resolved, account, describeSession(resolved, session));
  const origin = choice.origin ? describeOrigin(resolved, choice.origin, session.todos.length === 0 && !isOver) : [];
  return [{ text: heading, why: choice.why }, ...origin, ...lines].map((line) => ({
    session: session.session,
    ...line,
  }));
}

function isTakenUp({ from, session: asking }: ResolvedRequest, { session }: StoredSession): boolean {
  return from !== undefined || session === asking;
}

function readAccount({ app, retiredWords, repository }: ResolvedRequest, work: Work): Account {
  const { session } = work;
  const exchanges = readExchanges(app.db, session, { retiredWords });
  const deliveries = readSessionWork(app.db, session);
  const steps = readSteps(app.db, session.id, { last: LAST_STEPS });
  const landing: Landing = repository ? findLanding(repository, deliveries) : { state: 'unknown' };
  const todos = listOpenTodos(session.todos, exchanges, deliveries);
  const isAtRest = todos.length === 0 && endsInAnswer(work, steps);
  // A commit on the trunk in the middle of a session settles only what was done by then.
  const isOver =
    landing.state === 'merged' ||
    (landing.state === 'committed' && (landing.time > Date.parse(session.endedAt) || isAtRest));
  const isCommitted =
    (deliveries.commits.at(-1)?.time ?? 0) > (steps.findLast(({ kind }) => kind === 'edit')?.time ?? 0);
  const isWrappedUp = isCommitted && isAtRest && !asksForMore(exchanges, deliveries);
  return { work, session, exchanges, deliveries, steps, todos, landing, isAtRest, isOver, isWrappedUp };
}

/** Work that has landed, was committed to its end, or lies on a branch that the person has left. */
function tellAsDone(resolved: ResolvedRequest, account: Account, heading: string): [string, ...Line[]] {
  const { session, exchanges, deliveries, landing, todos, isOver } = account;
  const about = describeInBrief(resolved, session, exchanges, deliveries);
  const open = isOver ? [] : describeOpen(session, todos, exchanges, 'brief');
  return [joinSentences(heading, about, describeFate(landing, deliveries, isOver)), ...open];
}

/** Work whose last request was answered, and whose changes may still lie here. */
function tellAsAnswered(resolved: ResolvedRequest, account: Account, heading: string): [string, ...Line[]] {
  const { work, session, exchanges, deliveries, steps, landing } = account;
  const requests = work.requests.length > 0 ? listRequests(exchanges) : [];
  const last = requests.at(-1);
  const answer = findAnswer(exchanges, last);
  // An error of an earlier turn has been dealt with, in one way or another.
  const lastSteps = steps.filter(({ time }) => time > (exchanges.at(-2)?.endedAt ?? 0));
  const loose = [...describeOpen(session, [], exchanges, 'brief'), ...describeLastError(lastSteps, true)];
  const isSettled = loose.length === 0 && !asksSomething(answer) && isAfterBreak(resolved, session);
  const size = SIZES[isSettled ? 'settled' : 'fresh'];
  const gist = quote(condense(answer, size.answer, !isSettled), size.answer / 2, 0.45);
  const turn = `${last ? `Last request: ${quote(describeRequest(last, size.request), 70, 0.3)} →` : 'Last answer:'} ${gist}`;
  // The last turn may hold the first request too, where the person steered the agent as it worked.
  const earlier = exchanges.map((exchange) => (exchange === exchanges.at(-1) ? { ...exchange, reply: '' } : exchange));
  const about = requests.length > 1 ? describeInBrief(resolved, session, earlier, deliveries) : '';
  const opening = joinSentences(heading, about, describeFate(landing, deliveries, false));
  const decisions = describeDecisions(exchanges, false);
  const files = describeFiles(resolved, session, steps, size.files);
  if (isSettled) return [joinSentences(opening, turn, files[0]?.text.slice(2)), ...decisions];
  return [opening, ...decisions, { text: `- ${turn}`, why: 'the last turn', rank: 1 }, ...files, ...loose];
}

/** Work that is unfinished, or that this session is known to go on with. */
function tellInFull(resolved: ResolvedRequest, account: Account, heading: string): [string, ...Line[]] {
  const { work, session, exchanges, deliveries, steps, landing, todos, isOver } = account;
  const { from } = resolved;
  const requests = describeRequests(resolved, work, exchanges);
  const isOwn = isTakenUp(resolved, session);
  const isCutOff = !isOver && !endsInAnswer(work, steps);
  const about = !isOwn && requests.length > 1 ? describeInBrief(resolved, session, exchanges, deliveries) : '';
  const untold = deliveries.commits.filter(({ subject }) => !about.includes(subject));
  return [
    joinSentences(heading, about, isCutOff ? CUT_OFF : ''),
    ...(isOwn ? [...requests.slice(0, -1), ...describeResults(resolved, session, exchanges, deliveries)] : []),
    ...describeDecisions(exchanges, from !== undefined),
    ...(from ? describeDeadEnds(resolved, session, exchanges) : []),
    ...requests.slice(-1),
    ...describeEnd(resolved, work, exchanges, steps),
    ...describeLanding(landing, { ...deliveries, commits: untold }, isOver),
    ...(isOver ? [] : describeOpen(session, todos, exchanges, isOwn ? 'all' : 'next')),
    ...describeFiles(resolved, session, steps, SIZES.fresh.files),
    ...(isOver ? [] : describeLastError(steps, endsInAnswer(work, steps))),
  ];
}

/** The last reply since a request that says something, unlike the one to "thanks". */
function findAnswer(exchanges: Exchange[], request: Prompt | undefined): string {
  const since = exchanges.slice(
    Math.max(
      exchanges.findIndex(({ prompts }) => request && prompts.includes(request)),
      0,
    ),
  );
  const isTelling = ({ reply, edits }: Exchange): boolean =>
    edits.length > 0 || measureWidth(reply) > PLEASANTRY || asksSomething(reply);
  return (since.findLast(isTelling) ?? since[0])?.reply || (since.at(-1)?.reply ?? '');
}

function joinSentences(...sentences: (string | undefined)[]): string {
  return sentences.filter(Boolean).join(' ');
}

function asksSomething(answer: string): boolean {
  return /[?？]/.test(answer.slice(-200));
}

function isAfterBreak({ app }: ResolvedRequest, { endedAt }: StoredSession): boolean {
  return app.env.now() - Date.parse(endedAt) > BREAK;
}

function asksForMore(exchanges: Exchange[], { commits }: Deliveries): boolean {
  const committing = exchanges.findIndex(({ endedAt }) => endedAt >= (commits.at(-1)?.time ?? 0));
  return listRequests(exchanges.slice(committing + 1)).some(({ text }) => namesSubject(text));
}

/** Whether the person has since gone to a branch of other work, or back to the trunk from work that lies safe on its own. */
function hasMovedOn({ checkout, repository }: ResolvedRequest, { session, deliveries, isAtRest }: Account): boolean {
  const { branch } = session;
  if (!checkout?.branch || !branch || checkout.branch === branch || isTrunk(checkout, branch)) return false;
  if (!isTrunk(checkout, checkout.branch)) return true;
  return deliveries.commits.length > 0 || (isAtRest && repository?.hasBranch(branch) === true);
}
