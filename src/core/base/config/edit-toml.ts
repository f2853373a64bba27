// Edits a TOML text in place. A TOML writer would drop the comments and the layout, so a syntax tree finds the place
// and only that part of the text changes. An error's message continues a sentence that names the file.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { type AST, parseTOML } from 'toml-eslint-parser';
import { AmlError } from '../errors.ts';
import { asObject, asObjects, isObject, type JsonObject } from '../json.ts';

/** A table or a key-value pair, with its full path from the root. */
interface Entry {
  path: string[];
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

/** Returns the path of every key-value pair, spelled as in the text. */
export function listTomlKeys(text: string): string[][] {
  return listEntries(text).flatMap(({ path, node }) => (node.type === 'TOMLKeyValue' ? [path] : []));
}

/** Sets a key to a value that is not a table. A new key joins its table in whichever form that is written. */
export function setTomlValue(text: string, path: string[], value: unknown): string {
  const literal = formatInline(value);
  const entries = listEntries(text);
  const old = entries.find((entry) => isDeepStrictEqual(entry.path, path))?.node;
  if (old?.type === 'TOMLKeyValue') {
    const start = startOfLine(text, old.range[0]);
    const [from, to] = old.value.range;
    return text.slice(0, start) + commentsWithin(text, from, to) + text.slice(start, from) + literal + text.slice(to);
  }
  return requireValid(addPair(text, entries, path, literal), `"${path.join('.')}" clashes with another of its keys`);
}

/** Replaces a table and those below it with one at the end of the text, or of its inline parent, unless it already holds `value`. */
export function setTomlTable(text: string, path: string[], value: JsonObject): string {
  if (isDeepStrictEqual(readToml(text, path), value)) return text;
  const rest = removeToml(text, path);
  const entries = listEntries(rest);
  // TOML lets no header add to a table that is written inline.
  const isInline = entries.some(
    (entry) => startsWith(path, entry.path) && asTable(entry.node)?.type === 'TOMLInlineTable',
  );
  const table = stringify(path.reduceRight((inner, key) => ({ [key]: inner }), value)).trim();
  return requireValid(
    isInline ? addPair(rest, entries, path, formatInline(value)) : appendTable(rest, table),
    `it has "${path[0]}" in a form that aml cannot edit; write each entry as a [${path[0]}.NAME] table`,
  );
}

/** Removes a key, or a table with everything below it. Comments on the removed lines stay. */
export function removeToml(text: string, path: string[]): string {
  if (readToml(text, path) === undefined) return text;
  const node = listEntries(text).find((entry) => startsWith(entry.path, path))?.node;
  if (!node) return text;
  // A table can be spread over several places, and each cut moves the places after it.
  return removeToml(node.parent.type === 'TOMLInlineTable' ? cutInline(text, node) : cutLines(text, node), path);
}

/** Makes `items` the only tables of the array `key` for which `isOwn` holds. New ones go to the end of the text, or of an inline array. */
export function setTomlItems(
  text: string,
  key: string,
  items: JsonObject[],
  isOwn: (item: JsonObject) => boolean,
): string {
  const old = asObjects(readToml(text, [key]));
  if (isDeepStrictEqual(old.filter(isOwn), items)) return text;
  const reason = `it has "${key}" in a form that aml cannot edit; write each entry as a [[${key}]] table`;
  const nodes = listEntries(text).flatMap(({ path, node }) => (isDeepStrictEqual(path, [key]) ? node : []));
  const inline = nodes[0]?.type === 'TOMLKeyValue' && nodes[0].value.type === 'TOMLArray' ? nodes[0].value : undefined;
  if (old.some(isOwn)) {
    const tables = inline?.elements.filter(({ type }) => type === 'TOMLInlineTable') ?? nodes;
    const last = tables[old.findLastIndex(isOwn)];
    if (!last) throw new AmlError(reason);
    return setTomlItems(last.type === 'TOMLTable' ? cutLines(text, last) : cutInline(text, last), key, items, isOwn);
  }
  if (inline) {
    const last = inline.elements.at(-1);
    const offset = last ? last.range[1] : inline.range[0] + 1;
    return text.slice(0, offset) + (last ? ', ' : '') + items.map(formatInline).join(', ') + text.slice(offset);
  }
  return requireValid(appendTable(text, stringify({ [key]: items }).trim()), reason);
}

export function readToml(text: string, path: string[]): unknown {
  try {
    // The clone gives the parser's objects a prototype, without which they would equal nothing.
    return structuredClone(path.reduce<unknown>((table, key) => asObject(table)[key], parse(text)));
  } catch (error) {
    throw error instanceof TomlError ? new AmlError(`it is not valid TOML at line ${error.line}`) : error;
  }
}

function requireValid(edited: string, reason: string): string {
  try {
    parse(edited);
    return edited;
  } catch {
    throw new AmlError(reason);
  }
}

const parseTree = (text: string): AST.TOMLProgram => parseTOML(text, { tomlVersion: '1.1' });

function listEntries(text: string): Entry[] {
  const visit = (node: Entry['node'], above: string[]): Entry[] => {
    const path = [...above, ...node.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value))];
    return [{ path, node }, ...(asTable(node)?.body ?? []).flatMap((pair) => visit(pair, path))];
  };
  return parseTree(text).body[0].body.flatMap((node) => visit(node, []));
}

function asTable(node: Entry['node']): AST.TOMLTable | AST.TOMLInlineTable | undefined {
  if (node.type === 'TOMLTable') return node;
  return node.value.type === 'TOMLInlineTable' ? node.value : undefined;
}

function addPair(text: string, entries: Entry[], path: string[], literal: string): string {
  const above = path.slice(0, -1);
  // The holder is the innermost table on the path that is written out; without one it is the root.
  const [holder] = entries
    .filter((entry) => asTable(entry.node) && startsWith(above, entry.path))
    .sort((a, b) => b.path.length - a.path.length);
  const table = holder && asTable(holder.node);
  const depth = holder?.path.length ?? 0;
  const pair = `${formatKey(path.slice(depth))} = ${literal}`;
  const insert = (offset: number, added: string): string => text.slice(0, offset) + added + text.slice(offset);
  if (table?.type === 'TOMLInlineTable') {
    const last = table.body.at(-1);
    return last ? insert(last.range[1], `, ${pair}`) : insert(table.range[0] + 1, ` ${pair} `);
  }
  if (table && depth === above.length) return insert(endOfLine(text, table.range[1]), `\n${pair}`);
  // TOML forbids a header for a table that dotted keys have begun, so the new key is written like those.
  const sibling = entries.findLast(
    ({ path: other, node }) =>
      node.type === 'TOMLKeyValue' && node.parent === (table ?? entries[0]?.node.parent) && startsWith(other, above),
  );
  if (sibling) return insert(endOfLine(text, sibling.node.range[1]), `\n${pair}`);
  return appendTable(text, `[${formatKey(above)}]\n${formatKey(path.slice(-1))} = ${literal}`);
}

function appendTable(text: string, table: string): string {
  return `${text}${text.trim() ? (text.endsWith('\n') ? '\n' : '\n\n') : ''}${table}\n`;
}

function cutLines(text: string, { type, range }: Entry['node']): string {
  const [start, end] = [startOfLine(text, range[0]), endOfLine(text, range[1]) + 1];
  const comments = commentsWithin(text, start, end);
  const before = text.slice(0, start);
  // The blank line that `appendTable` puts above a table goes with the table.
  return (type === 'TOMLTable' && !comments ? before.replace(/(?<=^|\n)\n$/, '') : before) + comments + text.slice(end);
}

/** Cuts a pair out of an inline table, or an item out of an array, with the comma after it, or else the comma before it. */
function cutInline(text: string, { range: [start, end] }: AST.TOMLNode): string {
  const { tokens } = parseTree(text);
  const next = tokens.find(({ range }) => range[0] >= end);
  const previous = tokens.findLast(({ range }) => range[1] <= start);
  if (next?.value === ',') {
    return text.slice(0, start) + text.slice(end, next.range[0]) + text.slice(next.range[1]).replace(/^ +/, '');
  }
  if (previous?.value !== ',') return text.slice(0, start) + text.slice(end);
  return text.slice(0, previous.range[0]) + text.slice(previous.range[1], start).replace(/ +$/, '') + text.slice(end);
}

/** Returns the comments between two offsets, each on a line of its own. */
function commentsWithin(text: string, start: number, end: number): string {
  const comments = parseTree(text).comments.filter(({ range }) => range[0] >= start && range[1] <= end);
  return comments.map(({ range }) => `${text.slice(...range)}\n`).join('');
}

function formatInline(value: unknown): string {
  if (!isObject(value)) return stringify({ value }).slice('value = '.length).trim();
  const pairs = Object.entries(value).map(([key, inner]) => `${formatKey([key])} = ${formatInline(inner)}`);
  return `{ ${pairs.join(', ')} }`;
}

const formatKey = (path: string[]): string =>
  path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
const startsWith = (path: string[], prefix: string[]): boolean => prefix.every((key, index) => path[index] === key);
const startOfLine = (text: string, offset: number): number => text.lastIndexOf('\n', offset) + 1;
const endOfLine = (text: string, offset: number): number => `${text}\n`.indexOf('\n', offset);
