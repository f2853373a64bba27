// The agents' files that hold purged history, beyond the one transcript that the store notes for a session.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { READERS } from '../agents/agents.ts';
import type { AgentReader } from '../agents/kit/reader.ts';
import type { App } from '../store/app.ts';
import { IN_LIST } from '../store/db/db.ts';
import { listHoldingSessions } from '../store/purge/files.ts';
import type { Selection } from '../store/purge/select.ts';

export function listOtherSources({ db }: App, selection: Selection): string[] {
  const sessions = db.all<{ id: number; name: string; agent: string }>(
    `SELECT id, external_id AS name, agent FROM sessions WHERE id ${IN_LIST}`,
    JSON.stringify(listHoldingSessions(db, selection)),
  );
  const transcripts = db
    .all<{ path: string; name: string; session: number }>(
      'SELECT path, name, session_id AS session FROM transcripts JOIN source_folders ON id = folder_id',
    )
    .map(({ path, name, session }) => ({ file: join(path, name), session }));
  return READERS.flatMap((reader) => {
    const own = sessions.filter(({ agent }) => agent === reader.agent);
    const [ids, names] = [new Set(own.map(({ id }) => id)), new Set(own.map(({ name }) => name))];
    return (own.length > 0 ? transcripts : []).flatMap(({ file, session }) => {
      if (ids.has(session)) return reader.listSideFiles?.(file).map((name) => join(dirname(file), name)) ?? [];
      return mayHold(reader, file, names) ? file : [];
    });
  }).filter(existsSync);
}

function mayHold(reader: AgentReader, file: string, sessions: Set<string>): boolean {
  try {
    return reader.listSessions?.(file).some((id) => sessions.has(id)) ?? false;
  } catch {
    // A damaged or locked file cannot be ruled out.
    return true;
  }
}
