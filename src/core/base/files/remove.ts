import { lstatSync, rmdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../errors.ts';
import { listFolder } from './folders.ts';
import { retryWhileInUse } from './in-use.ts';

// On Windows, the `rmSync` of Node 23 to 24.13.0 does nothing or crashes where a path is not all ASCII.

/** Removes a file or a link, if it is there. */
export function removeFile(path: string): void {
  unlessGone(() => unlinkSync(path));
}

/** Removes a folder with all in it, if it is there. Links are not followed. */
export function removeTree(path: string): void {
  const isFolder = lstatSync(path, { throwIfNoEntry: false })?.isDirectory();
  for (const name of isFolder ? listFolder(path) : []) removeTree(join(path, name));
  unlessGone(() => (isFolder ? rmdirSync : unlinkSync)(path));
}

function unlessGone(remove: () => void): void {
  try {
    retryWhileInUse(remove);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}
