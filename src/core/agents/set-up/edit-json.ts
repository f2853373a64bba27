import { isDeepStrictEqual } from 'node:util';
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { AmlError } from '../../base/errors.ts';
import { asObject, asObjects, type JsonObject } from '../../base/json.ts';
import { isOwnHook } from '../kit/self.ts';

// jsonc-parser finds the places, but its own edits reformat the neighbouring entry. These touch nothing else,
// and a removal undoes an insertion byte for byte.

function parseSettings(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error && root?.type === 'object') return root;
  if (!error) throw new AmlError('it holds no JSON object');
  const line = text.slice(0, error.offset).split('\n').length;
  throw new AmlError(`it is not valid JSON at line ${line} (${printParseErrorCode(error.error)})`);
}

export function readJson(text: string, path: JSONPath): unknown {
  const node = findNodeAtLocation(parseSettings(text), path);
  // The parser's objects have no prototype, and would equal nothing.
  return node && structuredClone(getNodeValue(node));
}

export function hasJson(text: string, path: JSONPath): boolean {
  const root = parseTree(text);
  return root !== undefined && findNodeAtLocation(root, path) !== undefined;
}

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, start: number, end: number, middle: string): string =>
  text.slice(0, start) + middle + text.slice(end);

function findIndentation(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function format(text: string, value: unknown, indentation: string): string {
  const isOneLine = !text.trim().includes('\n') && text.trim() !== '{}';
  return JSON.stringify(value, null, isOneLine ? '' : findStep(text)).replaceAll('\n', `\n${indentation}`);
}

const findStep = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

/** Adds a last member to an object, or with no key a last item to a list. */
function append(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const last = parent.children?.at(-1);
  const outer = findIndentation(text, parent.offset);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  if (!last) {
    const inner = outer + findStep(text);
    const isBare = parent.length === 2 && (text.trim().includes('\n') || text.trim() === '{}');
    const member = label + format(text, value, inner);
    return splice(text, parent.offset + 1, parent.offset + 1, isBare ? `\n${inner}${member}\n${outer}` : member);
  }
  if (!text.slice(parent.offset, last.offset).includes('\n')) {
    return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
  }
  const inner = findIndentation(text, last.offset);
  // A comment at the end of the line stays with its entry.
  const [rest = '', comma] = /^[ \t]*(,)?[ \t]*\/\/.*|^/.exec(text.slice(endOf(last))) ?? [];
  const member = `\n${inner}${label}${format(text, value, inner)}`;
  return splice(text, endOf(last), endOf(last) + rest.length, comma ? `${rest}${member},` : `,${rest}${member}`);
}

export function setJson(text: string, path: string[], value: unknown): string {
  if (isDeepStrictEqual(readJson(text, path), value)) return text;
  const root = parseSettings(text);
  const old = findNodeAtLocation(root, path);
  if (old) return splice(text, old.offset, endOf(old), format(text, value, findIndentation(text, old.offset)));
  const [key, above] = [path.at(-1) as string, path.slice(0, -1)];
  const parent = findNodeAtLocation(root, above);
  if (!parent || parent.type === 'null') return setJson(text, above, { [key]: value });
  if (parent.type !== 'object') throw new AmlError(`its "${above.join('.')}" is not an object`);
  return append(text, parent, key, value);
}

/** Whether the key at a path is kept when it has become empty. */
export type Stays = (path: JSONPath) => boolean;

/** Removes the value at a path, and any parent that this leaves empty, unless that `stays`. */
export function removeJson(text: string, path: JSONPath, stays: Stays = () => false): string {
  const value = findNodeAtLocation(parseSettings(text), path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  const siblings = node?.parent?.children;
  if (!node?.parent || !siblings) return text;
  const above = path.slice(0, -1);
  if (siblings.length === 1 && above.length > 0 && !stays(above)) return removeJson(text, above, stays);
  const previous = siblings[siblings.indexOf(node) - 1];
  const start = text.slice(0, node.offset).trimEnd().length;
  const ownComma = /^\s*,/.exec(text.slice(endOf(node)))?.[0] ?? '';
  // The line break before it may be what ends a comment.
  const gap =
    /^\s*\n/.test(text.slice(endOf(node) + ownComma.length)) || !/\/\/.*$/.test(text.slice(0, start)) ? '' : '\n';
  const without = splice(text, start, endOf(node) + ownComma.length, gap);
  if (ownComma) return without;
  // Brackets with only space between them close up.
  if (!previous && start === node.parent.offset + 1)
    return without.slice(0, start) + without.slice(start).replace(/^\s+(?=[\]}])/, '');
  if (!previous) return without;
  const comma =
    endOf(previous) + (/^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/.exec(text.slice(endOf(previous)))?.[0].length ?? 0);
  return splice(without, comma, comma + 1, '');
}

/** The path of each of aml's hooks, or of its group where that holds no other. Later ones come first. */
function findOwnHooks(text: string): JSONPath[] {
  const paths = Object.entries(asObject(readJson(text, ['hooks']))).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, index): JSONPath[] => {
      const hooks = asObjects(asObject(group).hooks);
      const own = [...hooks.keys()].filter((at) => isOwnHook(hooks[at]));
      if (own.length > 0 && own.length === hooks.length) return [['hooks', event, index]];
      return own.map((at) => ['hooks', event, index, 'hooks', at]);
    }),
  );
  return paths.reverse();
}

export function removeHooks(text: string, stays: Stays): string {
  return findOwnHooks(text).reduce((rest, path) => removeJson(rest, path, stays), text);
}

export function addHooks(text: string, groups: Record<string, JsonObject[]>): string {
  const own = findOwnHooks(text);
  const isCurrent = (path: JSONPath): boolean => isDeepStrictEqual([readJson(text, path)], groups[path[1] as string]);
  if (own.length === Object.keys(groups).length && own.every(isCurrent)) return text;
  return Object.entries(groups).reduce(
    (edited, [event, [group]]) => {
      const list = findNodeAtLocation(parseSettings(edited), ['hooks', event]);
      if (list && list.type !== 'array') throw new AmlError(`its "hooks.${event}" is not a list`);
      return list ? append(edited, list, undefined, group) : setJson(edited, ['hooks', event], [group]);
    },
    removeHooks(text, ([, event]) => event === undefined || event in groups),
  );
}
