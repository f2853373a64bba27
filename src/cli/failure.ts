import { CommanderError } from 'commander';
import { AmlError, describeError, errorCode, UsageError } from '../core/base/errors.ts';
import { isInUse } from '../core/base/files/in-use.ts';
import { writeLog } from '../core/base/log.ts';
import { redact } from '../core/base/text/redact.ts';
import { explainStoreError } from '../core/store/db/db.ts';
import type { Cli } from './cli.ts';
import { printNote } from './output.ts';

const SYSTEM_ERRORS: Record<string, (path: string) => string> = {
  EACCES: (path) => `No permission for ${path}. Check who owns it.`,
  EPERM: (path) => `No permission for ${path}. Check who owns it.`,
  EBUSY: (path) => `${path} is open in another program. Close that, such as an agent that runs aml, and try again.`,
  EROFS: (path) => `${path} is on a read-only file system. Choose another place.`,
  ENOSPC: (path) => `The disk is full, so ${path} was not written. Free some space and try again.`,
  ENOENT: (path) => `There is no file or folder ${path}. Check the path.`,
  ENOTDIR: (path) => `A part of ${path} is not a folder. Check the path.`,
  EEXIST: (path) => `${path} is in the way: it exists, and is not a folder.`,
  EISDIR: (path) => `Expected a file, but ${path} is a folder. Name a file.`,
};

/** The one place where an error is printed. Returns the exit code. */
export function reportFailure(cli: Cli, error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  printNote(`aml: ${explainFailure(cli, error)}`);
  return error instanceof UsageError ? 2 : 1;
}

/** One line for the user. The stack of an unexpected error goes to the log. */
export function explainFailure(cli: Cli, error: unknown): string {
  const known = error instanceof AmlError ? error : explainStoreError(error, cli.paths);
  if (known) return redact(describeError(known));
  if (isInUse(error)) {
    const { path, dest, code } = error as NodeJS.ErrnoException & { dest?: string };
    // Windows gives EBUSY for the file that is to be moved, and EPERM for the one that is to be replaced.
    const held = code === 'EPERM' ? (dest ?? path) : path;
    return `${held} is open in another program, or read-only. Close that, such as an agent that runs aml, and try again.`;
  }
  const system = SYSTEM_ERRORS[errorCode(error)];
  if (system) return system((error as NodeJS.ErrnoException).path ?? 'the path given');
  writeLog(cli, 'unexpected failure', error);
  return `Something unexpected failed: ${redact(describeError(error)).split('\n')[0]}. The details are in ${cli.paths.log}`;
}
