import { LIMITS } from '../core/base/limits.ts';
import { findMatches } from '../core/search/excerpt.ts';
import type { ActionHit, Hit, MessageHit } from '../core/search/hits.ts';
import { listSoughtTerms, parseQuery } from '../core/search/query.ts';
import type { SearchResult } from '../core/search/search.ts';
import type { App } from '../core/store/app.ts';
import { shortenMessageId, shortenSessionId } from '../core/store/history/sessions.ts';
import { formatMemoryHeading, formatTime, indent, paint, plain, wantsColour } from './format.ts';

export function formatHits(app: App, { query, hits, corrections = {} }: SearchResult): string {
  const sought = [query, ...Object.values(corrections)].join(' ').slice(-LIMITS.queryCharacters);
  const terms = wantsColour() ? listSoughtTerms(parseQuery(sought, app.segmenter)) : undefined;
  const toLine = (text: string): string => highlight(plain(text).replaceAll(/\s+/g, ' '), terms);
  return hits
    .map((hit) => {
      const heading = hit.type === 'memory' ? formatMemoryHeading(hit) : formatHistoryHeading(app, hit);
      const reply = hit.type === 'message' && hit.reply ? [`${paint('cyan', 'reply:')} ${toLine(hit.reply.text)}`] : [];
      const lines = [toLine(hit.text), ...reply, ...formatExplanation(hit)];
      return `${heading}${hit.weak ? paint('dim', '  weak match') : ''}\n${indent(lines.join('\n'))}`;
    })
    .join('\n');
}

function formatExplanation({ score, explain }: Hit): string[] {
  if (!explain) return [];
  const parts = Object.entries(explain).map(([signal, part]) => `${signal} ${part > 0 ? '+' : ''}${part.toFixed(2)}`);
  return [paint('dim', `score ${score.toFixed(2)}: ${parts.join(', ')}`)];
}

function formatHistoryHeading(app: App, hit: MessageHit | ActionHit): string {
  const voice = hit.type === 'action' ? hit.tool : hit.subagent ? 'subagent' : hit.role;
  const details = [
    hit.agent,
    hit.projectName,
    formatTime(hit.time),
    hit.type === 'message' && `message ${shortenMessageId(app.db, hit.session, hit.message)}`,
  ];
  const session = paint('bold', plain(shortenSessionId(app.db, hit.session)));
  return `${session}  ${paint('cyan', plain(voice))}  ${paint('dim', plain(details.filter(Boolean).join('  ')))}`;
}

function highlight(text: string, terms: ReadonlyMap<string, number> | undefined): string {
  if (!terms) return text;
  let painted = '';
  let position = 0;
  for (const { start, end } of findMatches(text, terms)) {
    const from = Math.max(start, position);
    painted += text.slice(position, from) + paint(['bold', 'yellow'], text.slice(from, end));
    position = end;
  }
  return painted + text.slice(position);
}
