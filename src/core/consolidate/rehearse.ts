import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { openApp } from '../app.ts';
import { type Environment, findPaths } from '../environment.ts';
import { openDb } from '../store/open.ts';
import { type Consolidation, consolidate } from './consolidate.ts';

/** What a run would do, found by really doing it to a temporary copy of the store. */
export async function rehearse(
  env: Environment,
  dbPath: string | undefined,
  temporaryFolder: string,
): Promise<Consolidation> {
  const paths = findPaths(env, dbPath);
  const folder = mkdtempSync(join(temporaryFolder, 'aml-dry-run-'));
  const copy = join(folder, 'aml.db');
  try {
    if (existsSync(paths.db)) {
      const db = openDb(paths);
      try {
        await db.sqlite.backup(copy, { progress: ({ totalPages }) => totalPages });
      } finally {
        db.close();
      }
    }
    const app = openApp(env, { dbPath: copy, mayEmbed: false });
    try {
      return { ...((await consolidate(app, { isRehearsal: true })) as Consolidation), run: null };
    } finally {
      app.db.close();
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
