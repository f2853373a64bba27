// What a session concluded about a prompt's subject. The best match is often the old question, which helps nobody.
import { estimateTokens } from '../../base/text/token-budget.ts';
import { toLocalDay } from '../../base/time.ts';
import type { Candidate } from '../../search/candidates.ts';
import { findReply } from '../../search/replies.ts';
import type { App } from '../../store/app.ts';
import type { Db } from '../../store/db/db.ts';
import { citeSession, selectSessions } from '../../store/history/sessions.ts';
import { strikeRetiredWords } from '../../store/memories/corrected.ts';
import { completeReply, type Exchange, readExchanges } from '../account/exchanges.ts';
import { takeGist } from '../account/gist.ts';
import { overrules } from '../account/overruled.ts';
import { chooseResults } from '../account/results.ts';
import { quote } from '../quote.ts';
import { type Clue, weighEvidence } from './evidence.ts';
import type { SessionMatch } from './matches.ts';
import type { Topic } from './topic.ts';

export interface Conclusion {
  /** The agent's ids. A session's main result has no message. */
  session: string;
  message?: string;
  title: string | null;
  time: number;
  speaker: 'the agent' | 'the user';
  text: string;
}

interface Said {
  id: number;
  message: string;
  time: number;
  text: string;
}

interface Turn {
  request: Said;
  reply: Said;
  /** Which of the two is the entry that matched, if either. */
  matched?: Said;
  score: number;
}

const SAID = 'id, external_id AS message, time, text';
const TURNS_TRIED = 6;
/** A reply shorter than this may only acknowledge what the person said. */
const ACKNOWLEDGEMENT_TOKENS = 8;
/** A reply that matches is surely on the subject, and a short one often only says that work goes on. */
const BONUS = { matched: 2, long: 3 };
const LONG_TOKENS = 80;
/** A reply is quoted by its gist, unless a passage has this much more evidence. */
const PASSAGE_LEAD = 2;
const GIST_WIDTH = 420;
const TITLE_TOKENS = 16;
const MARKUP = /^#{1,6} |\*\*|^[-|: ]{3,}$|```\w*/gm;

/**
 * Finds the reply that ended the best matching turn. A turn that holds words which the user has retired is passed over.
 * A session that only did related work, or whose turn changed nothing, is quoted by its main result,
 * unless that turn says more about the prompt.
 */
export function findConclusion(
  { db }: App,
  { clues }: Topic,
  { id, entries, isSameQuestion }: SessionMatch,
  retired: string[],
): Conclusion | undefined {
  const [stored] = selectSessions(db, 'sessions.id = ?', id);
  const [turn] = entries
    .slice(0, TURNS_TRIED)
    .flatMap((entry) => readTurn(db, entry) ?? [])
    .filter(({ request, reply }) => [request, reply].every(({ text }) => strikeRetiredWords(text, retired) === text))
    .sort((a, b) => b.score - a.score);
  if (!stored || !turn) return undefined;
  const { request, reply, matched } = turn;
  const isUsers =
    matched === request && estimateTokens(reply.text) < ACKNOWLEDGEMENT_TOKENS && !/[?？]/.test(request.text);
  const said = isUsers ? request : reply;
  const gist = isUsers ? said.text : takeGist(said.text, GIST_WIDTH);
  const text = (said === matched && findBetterPassage(said.text, gist, clues)) || gist || said.text;
  const source = { session: stored.session, title: stored.title && strikeRetiredWords(stored.title, retired) };
  const exchanges = readExchanges(db, stored, { retiredWords: retired });
  // In a session that changed something, a turn that did not mostly asks or answers on the way to that.
  const isAside =
    !isUsers && exchanges.some(hasEdits) && !exchanges.some((one) => one.endedAt === reply.time && hasEdits(one));
  const [result] = isSameQuestion && !isAside ? [] : chooseResults(exchanges, GIST_WIDTH, 1);
  const weigh = (words: string): number => weighEvidence(clues, words).weight;
  const isBetter = (words: string): boolean =>
    isAside ? !gist || weigh(`${source.title} ${words}`) >= weigh(text) : weigh(words) >= weigh(text);
  if (result && isBetter(result))
    return { ...source, time: Date.parse(stored.endedAt), speaker: 'the agent', text: result };
  return { ...source, message: said.message, time: said.time, speaker: isUsers ? 'the user' : 'the agent', text };
}

function hasEdits({ edits }: Exchange): boolean {
  return edits.length > 0;
}

/** Reads the turn in which an entry lies. One that was cut off or rewound has no conclusion. */
function readTurn(db: Db, { view, id, session, score }: Candidate): Turn | undefined {
  const request = db.get<Said & { isRewound: number }>(
    `SELECT ${SAID}, is_rewound AS isRewound FROM messages WHERE session_id = ? AND role = 'user' AND subagent IS NULL
       AND time <= (SELECT time FROM ${view.kind}s WHERE id = ?) ORDER BY time DESC, id DESC LIMIT 1`,
    session,
    id,
  );
  if (!request || request.isRewound) return undefined;
  const first = readReply(db, request);
  if (!first) return undefined;
  const reply = followRetractions(db, session, first);
  const matched = [request, reply].find((said) => view.kind === 'message' && said.id === id);
  const length = Math.min(1, estimateTokens(reply.text) / LONG_TOKENS);
  return { request, reply, matched, score: score + BONUS.long * length + (matched === reply ? BONUS.matched : 0) };
}

function readReply(db: Db, request: Said): Said | undefined {
  const reply = db.get<Said>(`SELECT ${SAID} FROM messages WHERE id = ?`, findReply(db, request.id) ?? null);
  return reply && { ...reply, text: completeReply(db, reply.id, reply.text) };
}

/** The reply itself, or the one that took its place. */
function followRetractions(db: Db, session: number, reply: Said): Said {
  const request = db.get<Said>(
    `SELECT ${SAID} FROM messages WHERE session_id = ? AND id > ? AND role = 'user' AND subagent IS NULL ORDER BY id LIMIT 1`,
    session,
    reply.id,
  );
  const next = request && readReply(db, request);
  return next && next.id > reply.id && overrules(request.text, next.text)
    ? followRetractions(db, session, next)
    : reply;
}

function findBetterPassage(text: string, gist: string, clues: Clue[]): string | undefined {
  const { passage, weight } = weighEvidence(clues, text);
  if (weight < weighEvidence(clues, gist).weight + PASSAGE_LEAD) return undefined;
  const at = text.indexOf(passage);
  return at > 0 ? `… ${text.slice(at)}` : text;
}

export function quoteConclusion(db: Db, { session, title, time, speaker, text }: Conclusion, tokens: number): string {
  const named = title ? ` “${quote(title, TITLE_TOKENS)}”` : '';
  const plain = text.replaceAll(MARKUP, '');
  return `- (${toLocalDay(time)}, ${speaker} in session ${quote(citeSession(db, session), 20)}${named}) ${quote(plain, tokens)}`;
}
