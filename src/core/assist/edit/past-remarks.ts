// The decisions and reverted attempts about one file, out of the latest sessions that edited it.
import { groupBy } from '../../base/group.ts';
import { namesFile } from '../../base/text/names-file.ts';
import { listOwnLines } from '../../base/text/own-words.ts';
import { splitCommand, splitWords } from '../../base/text/shell/commands.ts';
import { HOUR } from '../../base/time.ts';
import type { App } from '../../store/app.ts';
import type { Db } from '../../store/db/db.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { toProjectPath } from '../../store/history/paths.ts';
import { listRetiredWords } from '../../store/memories/corrected.ts';
import type { Project } from '../../store/projects/projects.ts';
import { isDecision, listDeadEnds } from '../account/decisions.ts';
import { type Exchange, readExchanges } from '../account/exchanges.ts';
import { namesSubject } from '../account/goal.ts';
import { isOverruledBy, isRejection, isRevisited } from '../account/overruled.ts';
import { listStatements, splitSentences, toPlainText } from '../account/prose.ts';
import { readSession } from '../actions/surrounding-turns.ts';

export interface PastRemark {
  text: string;
  speaker: 'the user' | 'the agent';
  session: string;
  time: number;
}

type Said = Pick<PastRemark, 'text' | 'speaker'>;

const EDITS_READ = 200;
const SESSIONS_READ = 5;
/** What is said in a turn that edits more files than this is about one of them only if it names it. */
const FEW_FILES = 2;
const SHORTEST_BYTES = 20;
const TAKEN_BACK = /\b(?:revert|roll(?:ed|ing)? back|back(?:ed)? out|undo|undid)|回退|回[滚滾]|撤[回销銷]|[还還]原/i;
/** Matches a sentence that says how a file is meant to be. It counts only where it names the file. */
const SETTLED =
  /\b(?:reverted|rolled back|intentional|deliberate|on purpose|decided|must (?:not|stay)|(?:do not|don['’]t|never) (?:edit|touch|change|modify))|已(?:回退|回[滚滾]|[还還]原)|[决決]定|[刻故]意|(?:不要|别|別|不能)(?:修?改|[动動])/i;
const ANY_FILE = /[\w-]{2}\.[a-z]{1,4}\b(?![.(])/;
/** Matches a command that throws away changes. Taking one side of a merge, or unstaging, does not. */
const DISCARDS = /^git (?:checkout (?:HEAD )?(?:-- |[^-])|restore (?!--staged|-S|--ours|--theirs))/;

/** The latest first, and read only as far as they are taken. `asking` is the agent's id of a session to leave out. */
export function* findPastRemarks({ db }: App, project: Project, path: string, asking: string): Generator<PastRemark> {
  const edits = db.all<{ session: number; target: string; time: number }>(
    `SELECT session_id AS session, target, time FROM actions WHERE id IN (SELECT id FROM actions INDEXED BY edits
       WHERE project_id = :project AND kind = 'edit' AND substr(target, -length(:name)) = :name ORDER BY id DESC LIMIT ${EDITS_READ})
     AND failed IS NOT 1 ORDER BY time DESC`,
    { project: project.id, name: path.slice(path.lastIndexOf('/') + 1) },
  );
  let [left, retiredWords] = [SESSIONS_READ, undefined as string[] | undefined];
  let later = '';
  for (const [id, all] of groupBy(edits, ({ session }) => session)) {
    const session = readSession(db, { session: id });
    const own = all.filter(({ target }) => toProjectPath(target, [session.project, session.cwd]) === path);
    const [last, first] = [own[0]?.time, own.at(-1)?.time];
    if (last === undefined || first === undefined || session.session === asking) continue;
    retiredWords ??= listRetiredWords(db, project);
    const exchanges = readExchanges(db, session, { since: first - HOUR, until: last + HOUR, retiredWords });
    const discards = listDiscards(db, session, path, first);
    for (const [at, exchange] of [...exchanges.entries()].reverse()) {
      const isDiscarded = discards.some((time) => time <= exchange.endedAt && time > (exchanges[at - 1]?.endedAt ?? 0));
      const said = isOverruledBy(exchanges[at + 1])
        ? quoteRejection(exchange, exchanges[at + 1], path)
        : listSaid(exchange, path, isDiscarded);
      const standing = said.filter(({ text }) => !(later && isDecision(text) && isRevisited(text, later)));
      if (exchange.edits.includes(path)) later += `${exchange.prompts[0]?.text ?? ''}\n${exchange.reply}\n`;
      yield* standing.map((one) => ({ ...one, session: session.session, time: exchange.endedAt }));
    }
    if (--left === 0) break;
  }
}

/** The times at which git was told to throw away the file's changes. */
function listDiscards(db: Db, { id }: StoredSession, path: string, since: number): number[] {
  const commands = db.all<{ target: string; time: number }>(
    `SELECT target, time FROM actions WHERE session_id = ? AND kind = 'command' AND time > ? AND failed IS NOT 1
       AND (target GLOB '*git checkout *' OR target GLOB '*git restore *')`,
    ...[id, since],
  );
  const isDiscard = (command: string): boolean =>
    DISCARDS.test(command) && splitWords(command).some((word) => namesFile(word, path, { isKnown: true }));
  return commands.filter(({ target }) => splitCommand(target).some(isDiscard)).map(({ time }) => time);
}

function isFocusedOn({ edits }: Exchange, path: string): boolean {
  return edits.includes(path) && new Set(edits).size <= FEW_FILES;
}

/** What the person said against a change that was about this file. */
function quoteRejection(exchange: Exchange, next: Exchange | undefined, path: string): Said[] {
  const text = next?.prompts[0]?.text ?? '';
  return isFocusedOn(exchange, path) && isRejection(text) && namesSubject(text)
    ? [{ text: toPlainText(text), speaker: 'the user' }]
    : [];
}

function listSaid(exchange: Exchange, path: string, isDiscarded: boolean): Said[] {
  const { prompts, reply } = exchange;
  const isNamed = (text: string): boolean => namesFile(text, path, { isKnown: true });
  const isFocus = isDiscarded || isFocusedOn(exchange, path);
  const isAbout = (text: string): boolean => isNamed(text) || (isFocus && !ANY_FILE.test(text));
  const isMeant = (text: string): boolean =>
    Buffer.byteLength(text) >= SHORTEST_BYTES &&
    !/[?？]$/.test(text) &&
    isAbout(text) &&
    (isDecision(text) || (isNamed(text) && SETTLED.test(text)) || (isDiscarded && TAKEN_BACK.test(text)));
  const typed = prompts.filter(({ origin, text }) => (origin ?? 'typed') === 'typed' && (isFocus || isNamed(text)));
  const byUser = typed
    .flatMap(({ text }) => listOwnLines(text))
    .flatMap((line) => splitSentences(toPlainText(line)))
    .find(isMeant);
  const byAgent =
    (isFocus || isNamed(reply)) &&
    (listDeadEnds([reply]).find(isAbout) ?? listStatements(reply).find(({ text }) => isMeant(text))?.text);
  return [
    ...(byUser ? [{ text: byUser, speaker: 'the user' } as const] : []),
    ...(byAgent ? [{ text: byAgent, speaker: 'the agent' } as const] : []),
  ];
}
