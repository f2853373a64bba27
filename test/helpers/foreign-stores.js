// Writes small stores in other tools' formats.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

/** Adds rows to a store in WAL mode. A new table gets the columns that its rows have. */
export function writeTables(home, file, tables) {
  home.folder(join(file, '..'));
  const db = new Database(home.resolve(file));
  db.pragma('journal_mode = WAL');
  for (const [table, rows] of Object.entries(tables)) {
    db.exec(`CREATE TABLE IF NOT EXISTS ${table} (${[...new Set(rows.flatMap(Object.keys))]})`);
    for (const row of rows) {
      const columns = Object.keys(row);
      db.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`).run(Object.values(row));
    }
  }
  db.close();
  return home.resolve(file);
}

export function runSql(file, sql) {
  new Database(file).exec(sql).close();
}

export function liteRow(id, content, more) {
  const times = { created_at: '2026-02-01 08:00:00', updated_at: '2026-02-03 08:00:00' };
  return { id, content, category: 'general', tags: '[]', ...times, access_count: 0, ...more };
}

/** Messages are `[role, content, more]`. Each is a minute after the last, unless it has a `timestamp`. */
export function writeHermesSession(home, session, messages, firstId = 1) {
  const start = 1_770_000_000;
  const columns = { tool_calls: null, tool_call_id: null, tool_name: null, active: 1, compacted: 0, api_content: null };
  const rows = messages.map(([role, content, more], index) => {
    const id = firstId + index;
    return { id, session_id: session.id, role, content, timestamp: start + 60 * id, ...columns, ...more };
  });
  const described = { source: 'cli', title: null, cwd: null, parent_session_id: null, started_at: rows[0].timestamp };
  const sessions = session.isKnown ? {} : { sessions: [{ ...described, ...session }] };
  return writeTables(home, '.hermes/state.db', { ...sessions, messages: rows });
}

/** The names and contents of all files in a folder. */
export function fingerprint(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return paths.map((path) => `${path} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`).sort();
}
