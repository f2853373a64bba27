import { listProjectInstructions } from '../agents/instruction-files.ts';
import { listInstalled } from '../agents/set-up/skills.ts';
import { describeOutsideFailure } from '../base/errors.ts';
import { readIfPossible } from '../base/files/read-if-possible.ts';
import { writeLog } from '../base/log.ts';
import { ingest } from '../ingest/ingest.ts';
import type { App } from '../store/app.ts';
import { listSkills } from '../store/memories/skill.ts';
import { allProjects } from '../store/projects/projects.ts';
import { holdsAny } from '../store/purge/needles.ts';
import { finishPurge, isPurgeUnfinished, type PurgeReport, type PurgeTarget, purge } from '../store/purge/purge.ts';
import type { Selection } from '../store/purge/select.ts';
import { listOtherSources } from './purge-sources.ts';
import { dropSyncCache, readSyncState } from './sync/state.ts';
import { VaultFolder } from './vault/folder.ts';
import { findVault, readVaultState, updateVaultState } from './vault/state.ts';
import { mirrorVault } from './vault/vault.ts';

/** Purges the target from the store and from every copy that aml keeps of it. It cannot be undone. */
export function purgeEverywhere(app: App, target: PurgeTarget): PurgeReport {
  return purge(app, target, {
    listFiles: (selection) => [
      ...listOtherSources(app, selection),
      ...listSkillFiles(app, selection),
      ...listInstructionFiles(app, selection),
    ],
    markCopies: () => markCopies(app),
    purgeCopies: () => purgeCopies(app),
  });
}

/** Reads what is new in the agents' files, so that a purge covers all that was written before it. */
export async function readBeforePurge(app: App): Promise<void> {
  // A store that was named with --db and has never read a transcript is not meant to.
  if (app.paths.isDefaultDb || app.db.value('SELECT 1 FROM transcripts')) await ingest(app);
}

/** Completes a purge that was cut short after it had deleted its rows. Returns whether there was one, and it is done. */
export function resumePurge(app: App): boolean {
  if (!isPurgeUnfinished(app.db)) return false;
  purgeCopies(app);
  return finishPurge(app);
}

export function markCopies({ db }: App): void {
  if (readVaultState(db).folder) updateVaultState(db, { change: undefined, isUnscrubbed: true });
}

/** The files that `skills install` wrote for the selected memories. They may have been edited, so they stay too. */
function listSkillFiles(app: App, { memories }: Selection): string[] {
  const skills = listSkills(app).filter(({ uid }) => memories.includes(uid));
  return skills.flatMap((skill) => listInstalled(app.env, skill).map(({ file }) => file));
}

/** The projects' instruction files that hold the text, as they do after `rules --write`. */
function listInstructionFiles({ db }: App, { needles }: Selection): string[] {
  return allProjects(db)
    .flatMap(({ root }) => listProjectInstructions(root))
    .filter((file) => holdsAny(readIfPossible(file), needles));
}

/**
 * Takes a purge from the store to the vault and to sync's cache. Returns the places that may still hold the text:
 * the repository, and a vault or note that is out of reach, which follows at its next update.
 */
export function purgeCopies(app: App): string[] {
  dropSyncCache(app);
  const { url } = readSyncState(app.db);
  return [...purgeVault(app), ...(url ? [url] : [])];
}

function purgeVault(app: App): string[] {
  const { folder } = readVaultState(app.db);
  if (!folder) return [];
  markCopies(app);
  try {
    if (findVault(app.db)) return mirrorVault(app).problems.map(({ file }) => file);
  } catch (error) {
    writeLog(app, `purge: ${describeOutsideFailure(error)}`);
  }
  return [new VaultFolder(folder).root];
}
