import type { App } from '../app.ts';
import { AmlError } from '../errors.ts';
import { toMemoryClause } from '../memories/read.ts';
import type { Project } from '../projects/projects.ts';
import { FactTable } from '../text-index/facts.ts';
import type { EntryKind } from '../text-index/terms.ts';
import { takeExcerpt } from './excerpt.ts';
import { type Hit, loadHit } from './hits.ts';
import { rankByKeywords, type Shelf } from './keyword.ts';
import { foldForPhrase, parseQuery } from './query.ts';

export const MODES = ['keyword', 'semantic', 'hybrid'] as const;
export type Mode = (typeof MODES)[number];

export interface SearchRequest {
  query: string;
  /** When absent, the best that can run. */
  mode?: Mode;
  limit?: number;
  in?: 'memories' | 'history' | 'all';
  /** A category or tags keep the search to memories. */
  category?: string;
  tags?: string[];
  /** Keeps to this project and global memories; with null, to global memories. */
  project?: Project | null;
  /** Ranked up. */
  currentProject?: Project;
  agent?: string;
  since?: number;
  until?: number;
  /** "Now", for relative dates and recency. */
  asOf?: number;
  bySession?: boolean;
}

export interface SearchResult {
  query: string;
  /** The one that really ran. */
  mode: Mode;
  hits: Hit[];
}

export const DEFAULT_LIMIT = 10;

export async function search(app: App, request: SearchRequest): Promise<SearchResult> {
  if ((request.mode ?? 'keyword') !== 'keyword') throw new AmlError('No model is ready.', 'To get one: aml embed');
  return searchByKeywords(app, request);
}

/** Never loads the model. */
export function searchByKeywords(app: App, request: SearchRequest): SearchResult {
  const query = parseQuery(request.query, app.segmenter);
  const hits: Hit[] = [];
  app.db.read(() => {
    const sessions = new Set<string>();
    for (const ranked of rankByKeywords(app, openShelves(app, request), query)) {
      if (hits.length >= (request.limit ?? DEFAULT_LIMIT)) break;
      const hit = loadHit(app, ranked);
      if (!hit || !query.phrases.every(({ text }) => foldForPhrase(hit.text).includes(text))) continue;
      if (request.bySession && hit.type !== 'memory') {
        if (sessions.has(hit.session)) continue;
        sessions.add(hit.session);
      }
      hits.push({ ...hit, text: takeExcerpt(hit.text, query.terms) });
    }
  });
  return { query: request.query, mode: 'keyword', hits };
}

function openShelves(app: App, request: SearchRequest): Shelf[] {
  const { project, agent, category, tags, since = 0, until = Number.POSITIVE_INFINITY } = request;
  const onlyMemories = request.in === 'memories' || category !== undefined || Boolean(tags?.length);
  const kinds: EntryKind[] = [
    ...(request.in === 'history' ? [] : (['memory'] as const)),
    ...(onlyMemories || project === null ? [] : (['message', 'action'] as const)),
  ];
  const [clause, parameters] = toMemoryClause(app, { category, tags });
  const admitsMemory = (id: number): boolean =>
    app.db.value(
      `SELECT 1 FROM memories WHERE id = ? AND (? IS NULL OR source_agent = ?) AND ${clause}`,
      id,
      agent ?? null,
      agent ?? null,
      ...parameters,
    ) === 1;
  const sessions =
    agent === undefined ? undefined : new Set(app.db.column('SELECT id FROM sessions WHERE agent = ?', agent));
  return kinds.map((kind) => {
    const facts = new FactTable(app.db, kind);
    const own = project ? [project.id] : [];
    return {
      kind,
      facts,
      projects: project === undefined ? undefined : kind === 'memory' ? [0, ...own] : own,
      admits: (id) =>
        facts.time(id) > since - 1000 &&
        facts.time(id) <= until &&
        (kind === 'memory' ? admitsMemory(id) : (sessions?.has(facts.session(id)) ?? true)),
    };
  });
}
