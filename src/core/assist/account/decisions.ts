// What a session settled, gave up and left open. A sentence counts only where its form leaves little doubt.
import { listOwnLines } from '../../base/text/own-words.ts';
import type { Todo } from '../../store/history/history.ts';
import type { Deliveries } from './deliveries.ts';
import type { Exchange, Prompt } from './exchanges.ts';
import { isOverruledBy } from './overruled.ts';
import { listStatements, measureWidth, shortenStatement, splitSentences, toPlainText } from './prose.ts';

const WIDTH = 200;
const DECIDED =
  /^(?:we|i)(?:['’]ve| have)? (?:decided|agreed|settled on|chose|opted|went with)\b|^(?:最[后後终終])?(?:我们|我們|我)?已?(?:决定|決定|敲定)|^(?:decision|决定|決定|決策|决策)[:：].{12}/i;
/** A choice that is a decision only together with its reason or its alternative. */
const CHOICE =
  /^(?:(?:ok|no|yes|yeah|so),? )?(?:let['’]?s|we(?:['’]ll| will| should)|i) (?:just )?(?:use|used|go with|keep|kept|stick|stay|switch|switched|drop)\b|^(?:我们|我們|我)?(?:就|还是|還是)?(?:改用|采用|採用|选用|選用|保留)/i;
const REASON = /\b(?:because|since|so that|to avoid|instead of|rather than)\b|因[为為]|避免|而不是|而非/i;
const DECISION_HEADING = /^(?:\w+ ){0,2}(?:decisions?|choices)(?: made)?\W*$|^.{0,4}(?:决策|決策|决定|決定)\W*$/i;
const ANSWER = /^> (.+)\n> → (.+)/gm;
/** Questions about how to go on, whose answers mean nothing later. */
const PROCEDURAL =
  /commit|push|branch|proceed|continue|look (?:right|good)|\bnext\b|would you like (?:me )?to|should i\b|review|want me to|TDD|提交|分支|[繼继][續续]|下一步|完成後|完成后|做什[麼么]/i;
const GIVEN_UP =
  /^(?:(?:i|we)(?:['’]ve| have)? )?(?:reverted|rolled back|backed out|ruled out)\b.{12}|^(?:i|we) tried\b.*\bbut\b|\b(?:didn['’]t|did not) (?:work|help)\b|已(?:回退|回滚|回滾|撤回|還原|还原).{4}|行不通|[试試][过過了].*但/i;
const OPEN_HEADING =
  /^(?:what['’]s |what is |still |suggested |recommended )?(?:next steps?|remaining(?: \w+)?|left(?: to do)?|open (?:items|questions)|follow-ups?|not (?:yet )?done|to-?dos?)\W*$|^(?:下一步|[後后][續续]|待[辦办]|剩[餘余下]|未完成).{0,6}$/i;
const LEFT_OPEN =
  /\b(?:still (?:needs?|fails?|failing|open|to do)|not yet (?:implemented|done|fixed|committed|pushed)|remains? (?:open|to be))\b|尚未|[還还](?:没|沒)|仍然?失[敗败]/i;

/** The person's decisions and the agent's, oldest first. */
export function listDecisions(exchanges: Exchange[]): string[] {
  const decisions = exchanges.flatMap(({ prompts, plan, reply, edits }, at) => {
    if (isOverruledBy(exchanges[at + 1])) return [];
    // An answer that changed nothing may well explain somebody else's decisions.
    const written = [edits.length > 0 && reply, plan, ...prompts.map(({ origin, text }) => origin === 'plan' && text)];
    const stated = written.flatMap((text) => (text ? listStatements(text) : []));
    return [
      ...prompts.flatMap(listOwnDecisions),
      ...stated.flatMap(({ text, heading, isItem }) =>
        (isItem && DECISION_HEADING.test(heading)) || isDecision(text) ? text : [],
      ),
    ];
  });
  return toDistinct(decisions);
}

export function hasReason(decision: string): boolean {
  return REASON.test(decision);
}

export function isDecision(sentence: string): boolean {
  return !/[?？:：]$/.test(sentence) && (DECIDED.test(sentence) || (hasReason(sentence) && CHOICE.test(sentence)));
}

function listOwnDecisions({ text, origin, reaction }: Prompt): string[] {
  if (reaction === 'answer') {
    return [...text.matchAll(ANSWER)].flatMap(([, question = '', answer = '']) => {
      const choice = answer.replace(/ ?[(（](?:recommended|推[薦荐])[)）]/i, '');
      const asked = splitSentences(question).find((sentence) => /[?？]$/.test(sentence)) ?? question;
      return PROCEDURAL.test(question) || /[?？]$/.test(choice) ? [] : `${shortenStatement(asked, 110)} → ${choice}`;
    });
  }
  if ((origin ?? 'typed') !== 'typed') return [];
  return listOwnLines(text)
    .flatMap((line) => splitSentences(toPlainText(line)))
    .filter(isDecision);
}

/** What the agent says that it tried in vain or took back. */
export function listDeadEnds(replies: string[]): string[] {
  const statements = replies.flatMap(listStatements);
  return toDistinct(statements.flatMap(({ text }) => (GIVEN_UP.test(text) && !/[?？]$/.test(text) ? text : [])));
}

/** Agents forget their lists: they finish the work with nothing ticked off, or tick off all but the one they began. */
export function listOpenTodos(todos: Todo[], exchanges: Exchange[], { commits }: Deliveries): Todo[] {
  const isDone = ({ status }: Todo): boolean => status === 'completed';
  const hasGoneOn = commits.length > 0 || exchanges.filter(({ edits, reply }) => edits.length > 0 && reply).length > 2;
  if (hasGoneOn && !todos.some(isDone)) return [];
  return todos.filter((todo, at) => {
    const later = todos.slice(at + 1);
    return !isDone(todo) && !(todo.status === 'in_progress' && later.length > 1 && later.every(isDone));
  });
}

/** The open to-dos, or else what the last reply says is left. */
export function listLeftOver({ todos }: { todos: Todo[] }, exchanges: Exchange[], deliveries: Deliveries): string[] {
  const open = listOpenTodos(todos, exchanges, deliveries).map(({ content }) =>
    shortenStatement(toPlainText(content), 100),
  );
  return open.length > 0 ? open : listLooseEnds(exchanges);
}

/** What the last reply says is left to do. */
export function listLooseEnds(exchanges: Exchange[]): string[] {
  const statements = listStatements(exchanges.at(-1)?.reply ?? '');
  const open = statements.filter(({ text, heading, isItem }) =>
    isItem ? OPEN_HEADING.test(heading) : LEFT_OPEN.test(text),
  );
  return toDistinct(open.flatMap(({ text }) => (/[?？:：]$/.test(text) ? [] : (splitSentences(text)[0] ?? []))));
}

function toDistinct(sentences: string[]): string[] {
  return [...new Set(sentences.filter((text) => measureWidth(text) > 12).map((text) => shortenStatement(text, WIDTH)))];
}
