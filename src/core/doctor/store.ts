import { statSync } from 'node:fs';
import type { App } from '../app.ts';
import type { Environment, Paths } from '../environment.ts';
import { AmlError } from '../errors.ts';
import { openDb } from '../store/open.ts';
import { findDamage, listBackups, recoverStore } from '../store/recover.ts';
import { isIndexWhole, rebuildIndex } from '../text-index/reindex.ts';
import { redrawSketches } from '../vectors/vector-store.ts';
import { FIX, type Finding } from './finding.ts';

export function checkStore(
  env: Environment,
  paths: Paths,
  fix: boolean,
): { finding: Finding; isIndexDamaged: boolean } {
  const damage = listProblems(paths);
  // The index can be rebuilt, which loses nothing; going back to a backup does.
  const [grave] = damage.filter((problem) => !/fts5/i.test(problem));
  const finding = grave === undefined ? checkOpening(paths) : fix ? recover(env, paths) : reportDamage(paths, grave);
  return { finding, isIndexDamaged: grave === undefined && damage.length > 0 };
}

function listProblems(paths: Paths): string[] {
  const size = statSync(paths.db, { throwIfNoEntry: false })?.size;
  // To SQLite an empty file is a new store.
  if (size === 0 && listBackups(paths).length > 0) return ['the file is empty'];
  return size ? findDamage(paths.db) : [];
}

function checkOpening(paths: Paths): Finding {
  try {
    openDb(paths).close();
    return { check: 'store', status: 'ok', message: `${paths.db} is sound.` };
  } catch (error) {
    if (!(error instanceof AmlError)) throw error;
    return { check: 'store', status: 'fault', message: error.message, remedy: error.hint };
  }
}

function reportDamage({ db }: Paths, problem: string): Finding {
  const remedy = `To keep it aside and go back to the newest sound backup: ${FIX}`;
  return { check: 'store', status: 'fault', message: `${db} is damaged (${problem.split('\n').at(-1)}).`, remedy };
}

function recover(env: Environment, paths: Paths): Finding {
  const { kept, backup } = recoverStore(env, paths);
  const outcome = backup
    ? `Went back to ${backup}, without what was stored after it.`
    : 'There is no sound backup, so the store starts empty.';
  const remedy = 'To read what the agents still have: aml ingest';
  return { check: 'store', status: 'fixed', message: `${outcome} The damaged file is kept as ${kept}.`, remedy };
}

export function checkIndex(app: App, isDamaged: boolean, fix: boolean): Finding {
  if (!isDamaged && isIndexWhole(app)) return { check: 'index', status: 'ok', message: 'Everything is indexed.' };
  if (!fix)
    return { check: 'index', status: 'fault', message: 'The search index does not match the store.', remedy: FIX };
  rebuildIndex(app);
  redrawSketches(app.db);
  return { check: 'index', status: 'fixed', message: 'Rebuilt the search index.' };
}
