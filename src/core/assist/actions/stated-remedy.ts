// Finds the sentence in which an agent said how it was mending a failure.
import { listFindings, toCause } from '../../base/text/shell/error-lines.ts';
import { ErrorPattern } from '../../base/text/shell/error-pattern.ts';
import { findLintRule, toKind, toMessage } from '../../base/text/shell/findings.ts';
import type { Db } from '../../store/db/db.ts';
import { listStatements } from '../account/prose.ts';
import type { Occurrence } from './fix.ts';

const REMARKS_READ = 4;
/** Words are compared by this many letters, so that "import" names "imported". */
const STEM = 5;
const STATES_REMEDY =
  /\b(?:add(?:ed|ing)?|use|replac\w+|remov\w+|renam\w+|mov(?:e|ed|ing)|extract\w*|wrap(?:ped|ping)?|handle|make|wants|miss(?:ed|ing)|by \w+ing|(?:needs?|has|have) to be)\b|改[成为為用]|加上|添加|去掉|[删刪]除|[换換]成/i;
/** Words with which a sentence points back at the failure without naming it. */
const POINTS_BACK = /\b(?:fix(?:ed|ing)?|cause|issue|problem)\b|原因|修[复復]|[问問][题題]/i;
const ONLY_LOOKS =
  /\b(?:let me|i['’]ll|i need to|i['’]m) (?:first |also )?(?:check|read|look|see|verify|inspect|investigat)/i;
const FILE_NAME = /[\w-]+\.(?:go|[cm]?[jt]sx?|py|rs|rb|java|kt|cs|php|swift|c|cpp|h)\b/g;

/**
 * What the agent said between a failure and the run that passed, where it names the error and says what it does.
 * `present` is the output of the failure at hand: words about a file that it does not name are of no use there.
 * `isSame` says that it is this very error, and not just one of its kind.
 */
export function findStatedRemedy(
  db: Db,
  occurrence: Occurrence,
  { line, passedAt, present, isSame }: { line: string; passedAt: number; present: string; isSame: boolean },
): string | undefined {
  const rule = findLintRule(line);
  const { words } = new ErrorPattern(toCause(toMessage(line)));
  const stems = words.filter((word) => word.length >= STEM).map((word) => word.slice(0, STEM));
  const namesError = (text: string): boolean => {
    const lower = text.toLowerCase();
    return (
      (rule !== undefined && lower.includes(rule)) ||
      words.some((word) => lower.includes(`\`${word}\``)) ||
      stems.filter((stem) => lower.includes(stem)).length >= Math.min(2, stems.length || 1)
    );
  };
  // Where nothing else failed, a mention of the linter or of the fix is enough.
  const isAlone = new Set(listFindings(occurrence.output).map(toKind)).size <= 1;
  const pointsBack = (text: string): boolean =>
    isAlone && (rule ? /\blint/i.test(text) : isSame && POINTS_BACK.test(text));
  return readRemarks(db, occurrence, passedAt)
    .flatMap((sentences) => {
      const at = sentences.findIndex((text) => namesError(text) || pointsBack(text));
      const near = at < 0 ? [] : sentences.slice(at, at + 2);
      const remedy = near.find((text) => STATES_REMEDY.test(text) && !ONLY_LOOKS.test(text));
      return remedy ? joinSentences([...new Set([near[0] ?? '', remedy])]) : [];
    })
    .find((text) => isSame || (text.match(FILE_NAME) ?? []).every((name) => present.includes(name)));
}

/** What the agent said of a sandbox just after a failure, with the sentence on what it did about it. */
export function findSandboxRemark(db: Db, occurrence: Occurrence, passedAt: number): string | undefined {
  const [sentences = []] = readRemarks(db, occurrence, passedAt);
  const told = sentences.filter((text) => /sandbox|permission|escalat|沙[箱盒]|[权權]限/i.test(text));
  return told.length > 0 ? joinSentences(told.slice(0, 2)) : undefined;
}

function readRemarks(db: Db, { session, subagent, time }: Occurrence, until: number): string[][] {
  const remarks = db.column<string>(
    `SELECT text FROM messages WHERE session_id = ? AND subagent IS ? AND role = 'assistant' AND time > ? AND time <= ?
     ORDER BY time, id LIMIT ${REMARKS_READ}`,
    ...[session, subagent, time, until],
  );
  return remarks.map((remark) => listStatements(remark).map(({ text }) => text));
}

function joinSentences(sentences: string[]): string {
  return sentences.join(' ').replace(/[:：]$/, '.');
}
