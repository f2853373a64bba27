import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { AmlError, UsageError } from '../errors.ts';
import { readText } from '../files/read-text.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { parseObject } from '../json.ts';
import { suggest } from '../text/spelling.ts';
import { findSetting, parseConfig } from './config.ts';
import { listTomlKeys, removeToml, setTomlValue } from './edit-toml.ts';
import type { Setting } from './setting.ts';
import { SETTINGS } from './settings.ts';

export function requireSetting(key: string): Setting<unknown> {
  const setting = findSetting(key);
  if (setting) return setting;
  throw new UsageError(
    `There is no setting "${key}".`,
    suggest(key, Object.keys(SETTINGS)) ?? 'To list them: aml config',
  );
}

/** The value that the words of a command line mean for this key. */
export function parseSettingValue(key: string, words: string[]): unknown {
  const setting = requireSetting(key);
  const typed = words.join(' ');
  const value = [parseObject(`{"value":${typed}}`)?.value, typed, words].find((reading) => setting.accepts(reading));
  if (value === undefined) throw new UsageError(`${key} must be ${setting.expected}, not "${typed}".`);
  return value;
}

/** Sets a key in the config file, or with `undefined` removes it. The file's comments and layout stay. */
export function writeSetting(path: string, key: string, value: unknown): void {
  const before = existsSync(path) ? readText(path) : '';
  // A file that is not valid TOML fails here, with its line named.
  parseConfig(before, path);
  let edited: string;
  try {
    edited = editSetting(before, key, value);
  } catch (error) {
    if (!(error instanceof AmlError)) throw error;
    throw new AmlError(`Cannot change ${path}: ${error.message}.`, 'Correct it there.');
  }
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, edited, { mode: 0o600 });
}

/** Keys are read whatever their case, so a file can hold one key in several spellings. Only one is kept. */
function editSetting(toml: string, key: string, value: unknown): string {
  const spellings = listTomlKeys(toml).filter((path) => path.join('.').toLowerCase() === key.toLowerCase());
  if (value === undefined) return spellings.reduce(removeToml, toml);
  const [kept = key.split('.'), ...others] = spellings;
  return setTomlValue(others.reduce(removeToml, toml), kept, value);
}
