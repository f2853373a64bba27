// Adds aml's entries to the text of one settings file, and takes them out again.
import { readToml, removeToml, setTomlItems, setTomlTable } from '../../base/config/edit-toml.ts';
import { AmlError } from '../../base/errors.ts';
import type { SettingsEntry } from '../kit/agent.ts';
import { isOtherServer } from '../kit/self.ts';
import { addHooks, hasJson, readJson, removeHooks, removeJson, type Stays, setJson } from './edit-json.ts';
import { removeYaml, setYaml } from './edit-yaml.ts';

export function addEntries(text: string, entries: SettingsEntry[]): string {
  return keepConventions(text, (plain) => entries.reduce(addEntry, plain));
}

/** A key that this leaves empty goes too, unless `original`, the text before the install, had it. */
export function removeEntries(text: string, entries: SettingsEntry[], original = ''): string {
  const wasThere: Stays = (path) => hasJson(original, path);
  return keepConventions(text, (plain) => entries.reduce((rest, entry) => removeEntry(rest, entry, wasThere), plain));
}

/** Edits see neither a byte order mark nor Windows line ends, and the file keeps both. */
function keepConventions(original: string, edit: (text: string) => string): string {
  const mark = original.startsWith('\ufeff') ? '\ufeff' : '';
  const text = original.slice(mark.length).replaceAll('\r\n', '\n');
  const edited = edit(text);
  if (edited === text) return original;
  return edited && mark + (original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}

/** Whether another program's MCP server has the name that aml's would get. */
function isTaken(text: string, entry: SettingsEntry): boolean {
  if (!text.trim() || (entry.type !== 'json' && entry.type !== 'toml')) return false;
  return isOtherServer((entry.type === 'json' ? readJson : readToml)(text, entry.at));
}

function addEntry(text: string, entry: SettingsEntry): string {
  if (isTaken(text, entry))
    throw new AmlError('its MCP server "aml" is another program', 'Rename that server, and try again.');
  if (entry.type === 'text') return entry.add(text);
  if (entry.type === 'yaml') return setYaml(text, entry.at, entry.value);
  if (entry.type === 'toml') return setTomlTable(text, entry.at, entry.value);
  if (entry.type === 'toml-hooks') return setTomlItems(text, 'hooks', entry.tables, entry.isOwn);
  const json = text.trim() ? text : '{}\n';
  return entry.type === 'hooks' ? addHooks(json, entry.groups) : setJson(json, entry.at, entry.value);
}

function removeEntry(text: string, entry: SettingsEntry, wasThere: Stays): string {
  if (!text.trim() || isTaken(text, entry)) return text;
  if (entry.type === 'text') return entry.remove(text);
  if (entry.type === 'yaml') return removeYaml(text, entry.at, entry.value);
  if (entry.type === 'toml') return removeToml(text, entry.at);
  if (entry.type === 'toml-hooks') return setTomlItems(text, 'hooks', [], entry.isOwn);
  if (entry.type === 'hooks') return removeHooks(text, wasThere);
  return removeJson(text, entry.at, entry.keepsParent ? () => true : wasThere);
}
