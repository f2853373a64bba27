import { closeSync, openSync } from 'node:fs';
import { renamePath } from './in-use.ts';
import { removeFile } from './remove.ts';

/** `fill` gets an empty private file, which has the final name only once it is whole. */
export function writeWhole<Result>(file: string, fill: (partial: string) => Result): Result {
  const partial = `${file}.partial`;
  try {
    closeSync(openSync(partial, 'w', 0o600));
    const result = fill(partial);
    renamePath(partial, file);
    return result;
  } finally {
    removeFile(partial);
  }
}
