import type { App } from '../app.ts';
import { selectSessions } from '../history/sessions.ts';
import { selectMemories } from '../memories/read.ts';
import { allProjects, type Project } from '../projects/projects.ts';
import { toSessionRecord } from './history-exchange.ts';
import { listProposalRecords, listTombstoneRecords } from './ledger-exchange.ts';
import { toProjectRecord } from './project-exchange.ts';

export const EXPORT_HEADER = 'aml-export';
export const EXPORT_VERSION = 1;

const MEMORIES_AT_ONCE = 2000;

export interface ExportOptions {
  /** Only this project's memories and sessions; with null, those of no project. */
  project?: Project | null;
  /** False leaves the sessions out. */
  history?: boolean;
}

/** How many records there are of each type. */
export type ExportCounts = Record<string, number>;

/** Gives `emit` each line of an export, from one snapshot of the store. docs/moving.md describes the format. */
export function exportStore(app: App, options: ExportOptions, emit: (line: string) => void): ExportCounts {
  const counts: ExportCounts = {};
  app.db.read(() => {
    emit(JSON.stringify({ type: EXPORT_HEADER, version: EXPORT_VERSION }));
    for (const record of listRecords(app, options)) {
      counts[record.type] = (counts[record.type] ?? 0) + 1;
      emit(JSON.stringify(record));
    }
    // Without this line a file that was cut short would pass for whole.
    emit(JSON.stringify({ type: 'end', counts }));
  });
  return counts;
}

function* listRecords({ db }: App, { project, history = true }: ExportOptions): Generator<{ type: string }> {
  const inScope = '(:all OR project_id IS :project)';
  const scope = { all: Number(project === undefined), project: project?.id ?? null };
  const projects = allProjects(db).filter(({ id }) => scope.all || id === scope.project);
  for (const one of projects.sort((a, b) => a.id - b.id)) yield toProjectRecord(db, one);

  for (let after: number | undefined = 0; after !== undefined; ) {
    const clause = `memories.id > :after AND ${inScope} ORDER BY memories.id LIMIT ${MEMORIES_AT_ONCE}`;
    const memories = selectMemories(db, clause, { ...scope, after });
    yield* memories.map((memory) => ({ type: 'memory', ...memory }));
    after = memories.at(-1)?.id;
  }
  for (const stored of history ? selectSessions(db, `${inScope} ORDER BY sessions.id`, scope) : []) {
    const { entries, ...session } = toSessionRecord(db, stored);
    yield session;
    yield* entries.map(({ type, ...entry }) => ({ type, session: session.session, ...entry }));
  }
  if (scope.all) yield* [...listProposalRecords(db), ...listTombstoneRecords(db)];
}
