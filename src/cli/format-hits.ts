import type { App } from '../core/app.ts';
import { shortenSessionId } from '../core/history/sessions.ts';
import { findMatches } from '../core/search/excerpt.ts';
import type { ActionHit, MessageHit } from '../core/search/hits.ts';
import { parseQuery } from '../core/search/query.ts';
import type { SearchResult } from '../core/search/search.ts';
import { formatMemoryHeading, formatTime, indent, paint, plain } from './format.ts';

export function formatHits(app: App, { query, hits }: SearchResult): string {
  const { terms } = parseQuery(query, app.segmenter);
  return hits
    .map((hit) => {
      const heading = hit.type === 'memory' ? formatMemoryHeading(hit) : formatHistoryHeading(app, hit);
      return `${heading}\n${indent(highlight(plain(hit.text).replaceAll(/\s+/g, ' '), terms))}`;
    })
    .join('\n');
}

function formatHistoryHeading(app: App, hit: MessageHit | ActionHit): string {
  const voice = hit.type === 'action' ? hit.tool : hit.subagent ? 'subagent' : hit.role;
  const details = [
    hit.agent,
    hit.projectName,
    formatTime(hit.time),
    hit.type === 'message' && `message ${hit.message.slice(0, 8)}`,
  ];
  const session = paint('bold', plain(shortenSessionId(app.db, hit.session)));
  return `${session}  ${paint('cyan', plain(voice))}  ${paint('dim', plain(details.filter(Boolean).join('  ')))}`;
}

function highlight(text: string, terms: ReadonlyMap<string, number>): string {
  let painted = '';
  let position = 0;
  for (const { start, end } of findMatches(text, terms)) {
    const from = Math.max(start, position);
    painted += text.slice(position, from) + paint(['bold', 'yellow'], text.slice(from, end));
    position = end;
  }
  return painted + text.slice(position);
}
