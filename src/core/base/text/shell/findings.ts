// Tells which findings of a compiler or linter have the same remedy, whatever file they are in.
import { toCause } from './error-lines.ts';

const PLACE = /^(?:e: |\[ERROR\] )?\S*(?:\d[\])]?:?|\):)(?: -)? +(?:error:? +)?/;
/** The rule that a linter names at the end of its finding, or its code at the start. A compiler's code is none. */
const LINT_RULE =
  /\s\(([a-z][\w-]{3,})\)$|\blint\/\w+\/(\w+)|\s\s([\w@-]+\/[\w/-]+|[a-z]+(?:-[a-z]+)*)$|\b(?![TC]S\d)([A-Z]{1,4}\d{3,4})\b/;
/** The linters of a suite have several checks each, which the first words tell apart. */
const WORDS_OF_CHECK = 2;

/** A finding without its place. golangci-lint passes the compiler's findings on as those of `typecheck`. */
export function toMessage(finding: string): string {
  const message = /^[A-Z]{1,4}\d{3,4} /.test(finding) ? finding : finding.replace(PLACE, '');
  return message.replace(/ \(typecheck\)$/, '');
}

export function findLintRule(finding: string): string | undefined {
  return LINT_RULE.exec(toMessage(finding))?.slice(1).find(Boolean)?.toLowerCase();
}

/** A linter's check, or a compiler's message. Undefined where the finding is about a second place too. */
export function toKind(finding: string): string | undefined {
  const [message, rule] = [toMessage(finding), findLintRule(finding)];
  if (/\.\w+:\d/.test(message)) return undefined;
  if (!rule) return toCause(message.replace(/^"[^"]*"/, ''));
  const words = message.replaceAll(/`[^`]*`|'[^']*'|"[^"]*"|\([^)]*\)/g, '').split(/\s+/);
  const plain = words.filter((word) => /^(?:[A-Z]?[a-z]+|[\w-]+:)$/.test(word));
  return [rule, ...plain.slice(0, WORDS_OF_CHECK)].join(' ').toLowerCase();
}
