// Tells the person's lines (`####`) and Aider's own (`>`) from a reply's headings and quotations.

export interface Block {
  /** A reply has none. */
  mark: string;
  lines: string[];
}

/** Aider ends the lines that it marks in two spaces. */
const MARKED_LINE = /^(####|>) ?(.*) {2}$/;
const TRIMMED_LINE = /^(####|>)(?: (.*))?$/;
const USAGE_LINE = /^> Tokens: /;
/** Aider's report of a reply's cost, an interruption, or one of its questions. */
const AFTER_REPLY = /^> (?:Tokens: |\^C|.*\(Y\)es\/\(N\)o)/;
/** With a yes to these, the model is asked again without a new prompt. */
const BEFORE_REPLY = /^> (?:Attempt to fix \w+ errors|Add file to the chat)\?.*: y\w*$/i;
/** The person's text is for Aider itself, and not for the model. */
export const COMMAND = /^(?:!|\/[a-z-]+(?:\s|$))/;

/** Runs of lines with the same mark. */
export function splitBlocks(chat: string): Block[] {
  const blocks: Block[] = [];
  for (const line of shortenNotices(restoreSpaces(chat.split('\n')))) {
    const [, mark = '', text = line] = MARKED_LINE.exec(line) ?? [];
    if (blocks.at(-1)?.mark !== mark) blocks.push({ mark, lines: [] });
    blocks.at(-1)?.lines.push(text);
  }
  return blocks;
}

/**
 * Leaves only the first line of a notice of several, such as a diff or the repository's map. Aider marks that line, and
 * puts the spaces after the last. Unlike a reply, such a notice has no blank line before it.
 */
function shortenNotices(lines: string[]): string[] {
  const kept: string[] = [];
  let isInNotice = false;
  for (const line of lines) {
    if (MARKED_LINE.test(line)) isInNotice = false;
    else if (isInNotice) {
      isInNotice = !line.endsWith('  ');
      continue;
    } else if (line) {
      const before = MARKED_LINE.exec(kept.at(-1) ?? '')?.[1];
      const isFirst = line.startsWith('> ') && (before !== undefined || USAGE_LINE.test(line));
      if (isFirst) kept.push(`${line}  `);
      // Here the first line was taken for a whole notice, or an inner one for its last.
      isInNotice = isFirst || (before === '>' && !line.endsWith('  '));
      if (isFirst || before === '>') continue;
    }
    kept.push(line);
  }
  return kept;
}

/**
 * Puts back the spaces that an editor trimmed, which it did up to the first line that still has them. There, a marked
 * line is known by lying outside a reply. A reply follows a blank line, and ends in a notice.
 */
function restoreSpaces(lines: string[]): string[] {
  const firstIntact = lines.findIndex((line) => MARKED_LINE.test(line));
  // Early releases report no cost, and neither does a reply that was cut off. Then every mark counts.
  const lastUsage = lines.findLastIndex((line) => USAGE_LINE.test(line));
  let state: 'idle' | 'command' | 'asked' | 'reply' = 'idle';
  return lines.map((line, index) => {
    if (!line || (firstIntact >= 0 && index >= firstIntact)) return line;
    const [, mark, text = ''] = TRIMMED_LINE.exec(line) ?? [];
    const startsParagraph = !lines[index - 1];
    // A notice of several lines goes on as a command's output does.
    if (!startsParagraph && !mark && state === 'idle') state = 'command';
    if (startsParagraph && (state === 'asked' || (state === 'idle' && !mark))) state = 'reply';
    if (!mark || (state === 'reply' && index < lastUsage && !AFTER_REPLY.test(line))) return line;
    if (mark === '####' && startsParagraph) state = COMMAND.test(text) ? 'command' : 'asked';
    else if (BEFORE_REPLY.test(line)) state = 'asked';
    else if (mark === '>' && (state !== 'command' || USAGE_LINE.test(line))) state = 'idle';
    return `${line}  `;
  });
}
