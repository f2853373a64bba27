// What a session was for, and what to call it.
import { PLAN_OPENING } from '../../base/text/machine-text.ts';
import { namesTask } from '../../base/text/names-task.ts';
import { listOwnLines } from '../../base/text/own-words.ts';
import type { Deliveries } from './deliveries.ts';
import type { Exchange, Prompt } from './exchanges.ts';
import { listStatements, measureWidth, NON_LETTERS, shortenStatement, splitSentences, toPlainText } from './prose.ts';

const TITLE_WIDTH = 78;
const SHORTEST_TITLE = 24;
const COURTESY =
  /^(?:(?:hi|hey|hello)(?: \w+)?[,!]|ok(?:ay)?\b,?|so\b,?|please\b|(?:can|could|would) (?:you|we)\b|i(?: want| need|'d like| would like)(?: you)? to\b|let['’]?s\b|help me(?: to)?\b|你好[，,]?|请(?!求)|請(?!求)|麻烦你?|帮我|幫我|\s)+/i;
/** Words that any request may have, and that therefore do not tell one session from another. */
const GENERIC =
  /^\/\S+|https?:\S+|\b(?:a|an|the|this|that|these|it|is|are|in|on|of|to|for|and|or|with|at|me|my|our|we|i|you|do|please|again|all|any|some|new|last|latest|current|local|here|up|take|give|have|get|make|look|review|check|discuss|fix|add|run|commit|commits|push|pull|rebase|merge|branch|main|pr|comments?|changes?|code|repo|tests?|failing|uncommitted|onto|against|what|can|there|thoughts)\b|提交|推送|分支|修改|[當当]前|最新|[這这][個个]|一下|看看|代[码碼]|的/gi;

/** Matches a request to bring a branch up to date, with which a session of other work often opens. */
const CATCHES_UP = /^rebase\b|\bmerge conflicts?\b|^(?:解[决決].{0,6}[冲衝]突|[变變]基)/i;

/** A prompt as one line: a plan's heading, or the person's own words without what they pasted. */
export function describeRequest({ text, origin }: Prompt, width: number): string {
  if (origin === 'plan' || PLAN_OPENING.test(text)) return describePlan(text, width);
  const own = listOwnLines(text).join(' ').trim();
  // After "I get this error:", the paste is the request.
  const isEnough = namesSubject(own) && !/[:：]$/.test(own) && own.startsWith(text.slice(0, 5));
  const words = isEnough ? own : text.replaceAll(/```\w*|<\/?pasted_content[^>]*>/g, '');
  return shortenStatement(toPlainText(words.replaceAll('\\\n', ' ')), width);
}

export function describePlan(plan: string, width: number): string {
  const body = plan.replace(PLAN_OPENING, '');
  const purpose = listStatements(body).find(({ isItem }) => !isItem)?.text;
  return shortenStatement(
    [namePlan(body), purpose]
      .filter(Boolean)
      .join(': ')
      .replace(/[:：]$/, ''),
    width,
  );
}

function namePlan(plan: string): string | undefined {
  const heading = /^#+ +(.+)/m.exec(plan.slice(0, 300))?.[1];
  return heading && toPlainText(heading).replace(/^(?:(?:implementation )?plan|计划|計[畫劃]) ?[:：—-] */i, '');
}

/** The prompts that set a task. An answer to the agent's question sets none. */
export function listRequests(exchanges: Exchange[]): Prompt[] {
  return exchanges
    .flatMap(({ prompts }) => prompts)
    .filter(({ text, reaction }) => reaction !== 'answer' && namesTask(text));
}

/** Whether a request says what it is about, unlike "review this branch" or a bare slash command. */
export function namesSubject(request: string): boolean {
  return measureWidth(request.replaceAll(GENERIC, '').replaceAll(NON_LETTERS, '')) >= 10;
}

/** The best name that the session itself offers: that of its pull request or plan, its request, or what came of it. */
export function chooseTitle(
  exchanges: Exchange[],
  { commits, pullRequests }: Deliveries,
  branch: string | null,
): string {
  const requests = listRequests(exchanges);
  const first = requests[0] ?? exchanges[0]?.prompts.find(({ reaction }) => reaction !== 'answer');
  const plan = first && PLAN_OPENING.test(first.text) ? first.text.replace(PLAN_OPENING, '') : undefined;
  const asked = (plan && namePlan(plan)) || (first ? toHeadline(first) : '');
  if (plan && namePlan(plan)) return shortenStatement(pullRequests[0]?.title ?? asked, TITLE_WIDTH);
  const isClear =
    namesSubject(asked) && first?.origin !== 'pasted' && !asked.startsWith('/') && !CATCHES_UP.test(asked);
  const isWhole = isClear && measureWidth(asked) <= TITLE_WIDTH;
  const approved = exchanges.flatMap((exchange) => (exchange.plan && namePlan(exchange.plan)) || []);
  const named = [
    pullRequests[0]?.title,
    isWhole && asked,
    ...approved,
    commits.find(({ subject }) => !subject.startsWith('Merge '))?.subject,
  ];
  const title = named.find((name) => name && namesSubject(name));
  if (title) return shortenStatement(title, TITLE_WIDTH);
  if (namesSubject(asked)) return shortenStatement(asked, TITLE_WIDTH);
  const topic = branch && !/^(?:main|master|develop|HEAD)$/.test(branch) ? branch : undefined;
  const subject = topic ?? requests.slice(1, 4).map(toHeadline).find(namesSubject);
  return shortenStatement(
    subject ? `${shortenStatement(asked, TITLE_WIDTH / 2).replace(/[?？…]+$/, '')}: ${subject}` : asked,
    TITLE_WIDTH,
  );
}

function toHeadline(prompt: Prompt): string {
  let headline = '';
  for (const sentence of splitSentences(
    describeRequest(prompt, 400)
      .replace(/^https?:\S+ (?=.{20})/, '')
      .replace(COURTESY, ''),
  ))
    if (measureWidth(headline) < SHORTEST_TITLE)
      headline += headline && sentence < '\u3000' ? ` ${sentence}` : sentence;
  return headline.replace(/(?:[:：] (?:1\.|-) .*|[.。:：\\]+)$/, '');
}
