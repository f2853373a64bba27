import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import type { Environment, Paths } from './environment.ts';
import { errorCode } from './errors.ts';
import { redact } from './text/redact.ts';

const ROTATE_AT_BYTES = 2 ** 20;

/** Adds an entry to aml.log. It never throws: logging must not turn one failure into two. */
export function writeLog({ env, paths }: { env: Environment; paths: Paths }, event: string, error?: unknown): void {
  const detail = error === undefined ? '' : `: ${describeForLog(error)}`;
  try {
    mkdirSync(paths.home, { recursive: true, mode: 0o700 });
    rotate(paths.log);
    appendFileSync(paths.log, `${new Date(env.now()).toISOString()} ${redact(event + detail)}\n`, { mode: 0o600 });
  } catch {}
}

function rotate(log: string): void {
  try {
    if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_AT_BYTES) renameSync(log, `${log}.1`);
  } catch {
    // Windows renames no log that someone is reading. It can still take the entry, and is rotated later.
  }
}

/** A busy store is no fault in aml, so its stack would only bury the entries that matter. */
function describeForLog(error: unknown): string | undefined {
  if (!(error instanceof Error)) return String(error);
  const isBusy = [error, error.cause].some((one) => /^SQLITE_(BUSY|LOCKED)/.test(errorCode(one)));
  return isBusy ? error.message : error.stack;
}
