import writeFileAtomic from 'write-file-atomic';
import { retryWhileInUse } from './in-use.ts';

/** Replaces a file in one step. A link is followed, and the file keeps its mode unless one is given. */
export function writeAtomically(file: string, data: string | Buffer, options: { mode?: number } = {}): void {
  retryWhileInUse(() => writeFileAtomic.sync(file, data, options));
}
