// Windows refuses to rename, replace or delete a file that another program has open. A virus scanner, the indexer or an
// editor opens each new file for a moment, so waiting helps.
import { renameSync } from 'node:fs';
import { errorCode } from '../errors.ts';

const PAUSES_MS = [10, 20, 50, 100, 200, 400, 600, 800];

/** Whether Windows refused for that reason, or for a missing permission, which it reports alike. */
export function isInUse(error: unknown): boolean {
  const syscall = (error as NodeJS.ErrnoException | undefined)?.syscall ?? '';
  return (
    process.platform === 'win32' && /^(EPERM|EBUSY)$/.test(errorCode(error)) && /^(rename|unlink|rmdir)$/.test(syscall)
  );
}

/** Tries a change of files again for about two seconds, while one of them is in use. */
export function retryWhileInUse(change: () => void): void {
  for (const pauseMs of PAUSES_MS) {
    try {
      change();
      return;
    } catch (error) {
      if (!isInUse(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
  change();
}

export function renamePath(from: string, to: string): void {
  retryWhileInUse(() => renameSync(from, to));
}
