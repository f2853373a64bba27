// What a settings file was before aml first wrote to it. Its text afterwards does not show whether the file, an empty
// key or a last line break is the user's.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Paths } from '../../base/environment.ts';
import { removeFile } from '../../base/files/remove.ts';
import { writeAtomically } from '../../base/files/write-atomically.ts';
import { hashText } from '../../base/hash.ts';
import { parseObject } from '../../base/json.ts';

export interface Original {
  /** Missing where there was no file. */
  text?: string;
  /** The hash of what taking aml's entries out leaves, so long as nobody else changes the file. */
  remainder: string;
  /** The folders that were made for it. */
  folders: string[];
}

export const toBackupFolder = (paths: Paths): string => join(paths.backups, 'settings');
const locate = (paths: Paths, file: string): string => join(toBackupFolder(paths), `original-${hashText(file)}.json`);

/** There is none after an install by release 0.1, or from another home of aml's. */
export function readOriginal(paths: Paths, file: string): Original | undefined {
  const record = locate(paths, file);
  return existsSync(record) ? (parseObject(readFileSync(record, 'utf8')) as Original | undefined) : undefined;
}

export function saveOriginal(paths: Paths, file: string, original: Original): void {
  mkdirSync(toBackupFolder(paths), { recursive: true, mode: 0o700 });
  writeAtomically(locate(paths, file), JSON.stringify(original), { mode: 0o600 });
}

export function forgetOriginal(paths: Paths, file: string): void {
  removeFile(locate(paths, file));
}

export function listMissingFolders(path: string): string[] {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? [] : [folder, ...listMissingFolders(folder)];
}
