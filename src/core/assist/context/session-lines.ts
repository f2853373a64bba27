// The lines that tell of one session: its name, requests, results and end, and what it left open.
import { namesTask } from '../../base/text/names-task.ts';
import { countOf } from '../../base/text/shorten.ts';
import { DAY, HOUR, MINUTE, toLocalDay } from '../../base/time.ts';
import type { StoredSession, Todo } from '../../store/history/history.ts';
import { mayBeRunning } from '../../store/history/live-sessions.ts';
import { shortenSessionId } from '../../store/history/sessions.ts';
import type { Step } from '../../store/history/steps.ts';
import { hasReason, listDecisions, listLooseEnds } from '../account/decisions.ts';
import type { Deliveries } from '../account/deliveries.ts';
import type { Exchange } from '../account/exchanges.ts';
import { takeGist } from '../account/gist.ts';
import { describePlan, describeRequest, listRequests, namesSubject } from '../account/goal.ts';
import type { Landing } from '../account/landing.ts';
import { listStatements, measureWidth } from '../account/prose.ts';
import { chooseResults } from '../account/results.ts';
import { readWrittenSummary } from '../account/summary.ts';
import { quote } from '../quote.ts';
import type { Line } from './budget.ts';
import { isDatedAhead, isHere } from './choose-session.ts';
import { listTelling } from './in-brief.ts';
import type { ResolvedRequest } from './resolved-request.ts';
import type { Work } from './work.ts';

const SHORT_ANSWER = 50;
/** The far end of a long list is most often out of date by the time that another session starts. */
const OPEN_TODOS_NAMED = { next: 5, all: 12 };
const DONE_TODOS_NAMED = 5;
const COMMITS_NAMED = 3;
const ANSWER_WIDTH = 400;

/** Names a session, as in `3f2a91c0 (claude, 2026-03-17, branch main)`. */
export function nameSession(
  { app }: ResolvedRequest,
  { session, agent, endedAt, branch, interactive }: StoredSession,
): string {
  const details = [agent, toLocalDay(endedAt), branch && `branch ${branch}`, !interactive && 'headless'];
  return quote(`${shortenSessionId(app.db, session)} (${details.filter(Boolean).join(', ')})`, 70);
}

export function describeSession(resolved: ResolvedRequest, session: StoredSession): string {
  const { app, checkout } = resolved;
  const isOwn = session.session === resolved.session;
  const age = isDatedAhead(app, session)
    ? 'dated by a wrong clock'
    : `last active ${describeAge(app.env.now() - Date.parse(session.endedAt))}`;
  const notes = [
    `${isOwn ? 'This same session,' : 'Session'} ${nameSession(resolved, session)}, ${age}.`,
    !isOwn && mayBeRunning(app, session) && 'It may still be running.',
    checkout && session.cwd && !isHere(resolved, session) && `It worked in another folder, ${quote(session.cwd, 50)}.`,
    checkout?.branch &&
      session.branch &&
      checkout.branch !== session.branch &&
      `You are now on ${quote(checkout.branch, 30)}.`,
  ];
  return notes.filter(Boolean).join(' ');
}

function describeAge(age: number): string {
  if (age < MINUTE) return 'just now';
  const [unit, name] = age < HOUR ? [MINUTE, 'minute'] : age < 2 * DAY ? [HOUR, 'hour'] : [DAY, 'day'];
  return `${countOf(Math.floor(age / unit), name)} ago`;
}

export function describeOrigin(resolved: ResolvedRequest, { session, requests }: Work, withTodos: boolean): Line[] {
  const why = 'the chosen session names no task of its own';
  const open = withTodos ? session.todos.filter(({ status }) => status !== 'completed') : [];
  return [
    `- It followed ${nameSession(resolved, session)}, which asked: ${quote(requests.at(-1)?.text ?? '', 120, 0.3)}`,
    ...(open.length > 0 ? [`- Open back then: ${quote(open.map(({ content }) => content).join('; '), 90)}`] : []),
  ].map((text) => ({ text, why, session: session.session, rank: 1 }));
}

/** The first request and the last. A hand-over gets those between them too. */
export function describeRequests({ budget, from }: ResolvedRequest, { requests }: Work, exchanges: Exchange[]): Line[] {
  const all = requests.length > 0 ? listRequests(exchanges) : [];
  const first = all.slice(0, 3).find(({ text }) => namesSubject(text)) ?? all[0];
  const shown = [
    ...new Set([...(first ? [first] : []), ...all.slice(first ? all.indexOf(first) : 0).slice(from ? -5 : -1)]),
  ];
  return shown.map((request, index) => {
    const isLast = index === shown.length - 1;
    const label = isLast ? 'Last request' : index === 0 ? 'First request' : 'Then';
    const tokens = isLast || (from && index === 0) ? Math.max(budget / 12, 30) : 70;
    const text = isLast && request.origin !== 'plan' ? request.text : describeRequest(request, 4 * tokens);
    const rank = isLast ? 1 : index === 0 ? 4 : 7;
    return { text: `- ${label}: ${quote(text, tokens, 0.3)}`, why: 'the user typed it', rank };
  });
}

export function describeResults(
  { app, from, retiredWords }: ResolvedRequest,
  session: StoredSession,
  exchanges: Exchange[],
  { commits }: Deliveries,
): Line[] {
  const written = readWrittenSummary(app.db, session, retiredWords);
  if (written) return [{ text: `- Summary: ${quote(written, 200)}`, why: 'the writer’s summary', rank: 3 }];
  // The last answer has a line of its own.
  const lastAnswered = exchanges.findLastIndex(({ reply }) => reply);
  const told = exchanges.slice(0, Math.max(lastAnswered, 0));
  const isMainWorkLast =
    !from && told.every(({ edits }) => edits.length === 0) && exchanges.some(({ edits }) => edits.length > 0);
  // Where a session only asked about changes and then committed them, its answers tell how things stood before.
  const isOvertaken = !from && commits.length > 0 && exchanges.every(({ edits }) => edits.length === 0);
  const telling = from ? told : listTelling(told);
  return chooseResults(isMainWorkLast || isOvertaken ? [] : telling, 340, from ? 3 : 1).map((result) => ({
    text: `- Result: ${quote(result, 130)}`,
    why: 'from the turn in which most was done',
    rank: 3,
  }));
}

export function describeDecisions(exchanges: Exchange[], isHandOver: boolean): Line[] {
  return listDecisions(exchanges)
    .filter((decision) => isHandOver || hasReason(decision))
    .slice(isHandOver ? -8 : -2)
    .map((decision) => ({ text: `- Decided: ${quote(decision, 80)}`, why: 'settled in that session', rank: 5 }));
}

export function endsInAnswer({ turns }: Work, steps: Step[]): boolean {
  const last = turns.findLast(({ role }) => role !== 'summary');
  return (
    last?.role === 'assistant' &&
    (steps.findLast(({ subagent, tool }) => !subagent && tool !== '!')?.time ?? 0) <= last.time
  );
}

export function describeEnd({ budget }: ResolvedRequest, work: Work, exchanges: Exchange[], steps: Step[]): Line[] {
  const { turns } = work;
  const lines: Line[] = [];
  // A bare "1" or "yes" means something only beside the question that it answers.
  const at = turns.findLastIndex(({ role }) => role === 'user');
  const [question, reply] = [turns[at - 1], turns[at]];
  const isAnswered = turns.slice(at + 1).some(({ role }) => role === 'assistant');
  const isFinished = endsInAnswer(work, steps);
  const isShortAnswer =
    reply && measureWidth(reply.text) < SHORT_ANSWER && /[?？]/.test(question?.text.slice(-200) ?? '');
  const isExplained =
    !isFinished && question?.role === 'assistant' && reply && (isShortAnswer || !namesTask(reply.text));
  if (isExplained) {
    const text = `- "${quote(reply.text, 20)}" was the user’s reply to: ${quote(question.text, 100, 1)}`;
    lines.push({ text, why: 'the last typed turn answers a question', rank: 5 });
  }
  const answer = turns.findLast(({ role }) => role === 'assistant');
  const { plan, reply: afterPlan } = exchanges.at(-1) ?? {};
  if (plan !== undefined && !afterPlan) {
    lines.push({
      text: `- Plan, not carried out to its end: ${quote(describePlan(plan, 300), 100)}`,
      why: 'the user approved it',
      rank: 3,
    });
  } else if (answer && (isAnswered || !isExplained) && (isFinished || !isSmallTalk(answer.text))) {
    const text = quote(condense(answer.text), Math.max(budget / 10, 30), 0.45);
    lines.push({
      text: `- ${isAnswered ? 'Last answer' : 'Answer before that'}: ${text}`,
      why: 'the agent’s last words',
      rank: 3,
    });
  }
  const recap = turns.at(-1)?.role === 'summary' ? turns.at(-1) : undefined;
  if (recap)
    lines.push({ text: `- Recap: ${quote(pickRecap(recap.text), 130, 0.3)}`, why: 'the agent’s own summary', rank: 6 });
  return lines;
}

/** Whether a remark only announces the agent's next step, as in "Let me write the plan." */
function isSmallTalk(remark: string): boolean {
  return !/[?？]/.test(remark) && takeGist(remark, ANSWER_WIDTH) === '';
}

/** A long answer's gist and its last sentence, which is where it asks how to go on. */
export function condense(answer: string, width = ANSWER_WIDTH, withEnd = true): string {
  const gist = measureWidth(answer) > width && takeGist(answer, width);
  if (!gist || !withEnd) return gist || answer;
  // The end is cut after the last block of code, or it might begin inside one.
  const last = listStatements((answer.split('```').at(-1) ?? '').slice(-1000)).at(-1);
  return last && !gist.includes(last.text.slice(0, 30)) ? `${gist} … ${last.text}` : gist;
}

/** Where the work has got to: the trunk, a pull request, or commits that the trunk lacks. */
export function describeFate(landing: Landing, { commits, pullRequests }: Deliveries, isOver: boolean): string {
  const addresses = pullRequests.slice(-2).map(({ url }) => quote(url, 50));
  if (isOver && 'commit' in landing) {
    const { state, trunk, commit, time, subject, revertedBy } = landing;
    const named = subject === undefined ? commit : `${commit} “${quote(subject, 20)}”`;
    const where = `${quote(trunk, 20)} (${[named, toLocalDay(time), ...addresses].join(', ')})`;
    const how = `${state === 'merged' ? 'merged into' : 'committed on'} ${where}`;
    if (revertedBy) return `This work was ${how}, and then reverted (${revertedBy}).`;
    return subject === undefined
      ? `This work has landed: ${how}.`
      : `This work has probably landed: its files were ${how}.`;
  }
  const parts = [
    landing.state === 'gone' && 'Its branch is gone from this clone, merged or dropped.',
    landing.state === 'open' && commits.length > 0 && `Not yet in ${quote(landing.trunk, 20)}.`,
    addresses.length > 0 && `Pull request: ${addresses.join(', ')}`,
  ];
  return parts.filter(Boolean).join(' ');
}

export function describeLanding(landing: Landing, deliveries: Deliveries, isOver: boolean): Line[] {
  const fate = describeFate(landing, deliveries, isOver);
  if (isOver) return [{ text: `- ${fate}`, why: 'git says so', rank: 1 }];
  const { commits } = deliveries;
  const subjects = commits.slice(-COMMITS_NAMED).map(({ subject }) => quote(subject, 35));
  const earlier = commits.length > subjects.length ? ` (and ${commits.length - subjects.length} before)` : '';
  const text = [subjects.length > 0 && `Committed: ${subjects.join('; ')}${earlier}.`, fate].filter(Boolean).join(' ');
  return text ? [{ text: `- ${text}`, why: 'the session’s commands', rank: 4 }] : [];
}

export function describeOpen(
  session: StoredSession,
  open: Todo[],
  exchanges: Exchange[],
  depth: 'brief' | 'next' | 'all',
): Line[] {
  const why = 'the agent’s to-do list';
  if (open.length === 0 || depth === 'brief') {
    const left = open.length > 0 ? open.map(({ content }) => content) : listLooseEnds(exchanges);
    const text = `- Left open: ${quote(left.join('; '), 100)}`;
    return left.length > 0 ? [{ text, why: open.length > 0 ? why : 'the last answer says so', rank: 2 }] : [];
  }
  const next = open
    .slice(0, OPEN_TODOS_NAMED[depth])
    .map(({ content, status }) => quote(content, 50) + (status === 'in_progress' ? ' (begun)' : ''));
  const rest = open.length > next.length ? ` (and ${open.length - next.length} more)` : '';
  const lines: Line[] = [{ text: `- Open to-do: ${next.join('; ')}${rest}`, why, rank: 2 }];
  const done = session.todos.filter(({ status }) => status === 'completed').map(({ content }) => content);
  const latest = done.slice(-DONE_TODOS_NAMED).map((content) => quote(content, 22));
  const earlier = done.length > latest.length ? ` (and ${done.length - latest.length} before)` : '';
  if (done.length > 0) lines.push({ text: `- Done: ${latest.join('; ')}${earlier}`, why, rank: 6 });
  return lines;
}

/** Picks the part of a compaction summary to quote. Such a summary ends with the work that is left. */
function pickRecap(summary: string): string {
  return summary.slice(Math.max(summary.search(/Pending Tasks/i), 0));
}
