import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { App } from '../app.ts';
import type { Db } from '../store/db.ts';
import { openDb } from '../store/open.ts';

/** Runs `work` on a temporary copy of the store, so that other writers never wait for it. */
export async function onCopyOfStore<Result>(app: App, work: (copy: App) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'aml-dry-run-'));
  const paths = { ...app.paths, db: join(folder, 'aml.db') };
  let db: Db | undefined;
  try {
    // In one step, since a write between two steps would make the copying start over.
    await app.db.sqlite.backup(paths.db, { progress: ({ totalPages }) => totalPages });
    db = openDb(paths);
    return await work({ ...app, paths, db });
  } finally {
    db?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
