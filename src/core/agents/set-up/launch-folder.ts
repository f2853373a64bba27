import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LAUNCHES_FOLDER, type Paths } from '../../base/environment.ts';
import { errorCode } from '../../base/errors.ts';
import { removeTree } from '../../base/files/remove.ts';
import { takeLock } from '../../store/db/lock.ts';
import type { Agent } from '../kit/agent.ts';

/** A private, empty folder for the files of one launch. */
export interface LaunchFolder {
  path: string;
  remove(): void;
}

const TEMPORARY_PREFIX = 'aml-wrap-';

export function openLaunchFolder(paths: Paths, agent: Agent | undefined): LaunchFolder {
  try {
    if (agent?.asksForTrust) return takeNumberedFolder(join(paths.home, LAUNCHES_FOLDER));
  } catch (error) {
    // With a home that cannot be written, a question at the start is better than no context.
    if (!errorCode(error)) throw error;
  }
  const path = mkdtempSync(join(tmpdir(), TEMPORARY_PREFIX));
  return { path, remove: () => removeTree(path) };
}

/** The path that a dry run shows. */
export function describeLaunchFolder(paths: Paths, agent: Agent | undefined): string {
  return agent?.asksForTrust ? join(paths.home, LAUNCHES_FOLDER, '1') : join(tmpdir(), `${TEMPORARY_PREFIX}XXXXXX`);
}

/** Takes the lowest number that no running launch holds, so that the same few paths come again. */
function takeNumberedFolder(parent: string): LaunchFolder {
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  for (let number = 1; ; number++) {
    const path = join(parent, String(number));
    const release = takeLock(`${path}.lock`, 0);
    if (!release) continue;
    // A launch that was killed has left its files.
    removeTree(path);
    mkdirSync(path, { mode: 0o700 });
    return {
      path,
      remove() {
        removeTree(path);
        release();
      },
    };
  }
}
