// Aider's model writes its edits into its reply. As with other agents, what an edit changed is not kept.

const FENCE = /^`{3,}|^<(?:source|code|pre|codeblock|sourcecode)>/;
const FILE_NAME = /^[*`]*[^\s*`]*[./][\w-]+[*`]*$/;
const SEARCH = /^<{5,9} SEARCH/;
const REPLACE = /^>{5,9} REPLACE/;

/** A reply with nothing but edits stays as it is, so that its turn still has an answer. */
export function dropEdits(reply: string): string {
  const lines = reply.split('\n');
  const kept: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const fence = FENCE.exec(lines[at] ?? '')?.[0];
    if (!fence) {
      kept.push(lines[at] ?? '');
      continue;
    }
    const block = lines.slice(at, findEnd(lines, at, fence.replace('<', '</')) + 1);
    at += block.length - 1;
    const [, first = '', second = ''] = block;
    // The file is named above the fence, or else in it: before the search, or in the head of a diff.
    if (SEARCH.test(first) ? /^\S+$/.test(kept.at(-1) ?? '') : FILE_NAME.test(kept.at(-1) ?? '')) kept.pop();
    else if (![first, second].some((line) => SEARCH.test(line)) && !second.startsWith('+++ '))
      kept.push(block.join('\n'));
  }
  return (
    kept
      .filter((line, at) => line || kept[at - 1])
      .join('\n')
      .trim() || reply
  );
}

/** The text that is searched for or put in may have fences of its own. */
function findEnd(lines: string[], start: number, closing: string): number {
  let isInEdit = false;
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (!isInEdit && line.trimEnd() === closing) return at;
    isInEdit = isInEdit ? !REPLACE.test(line) : SEARCH.test(line);
  }
  return lines.length;
}
