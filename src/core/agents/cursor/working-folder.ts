// Cursor's transcripts name no folder. They lie under a slug of its path, from which the path has to be found again.
import { existsSync, readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { resolvePath } from '../../base/environment.ts';
import { isInside } from '../../base/files/folders.ts';
import type { App } from '../../store/app.ts';
import { isExcluded } from '../../store/projects/exclude.ts';
import { findCheckout } from '../../store/projects/git.ts';
import { listKnownFolders } from '../../store/projects/projects.ts';
import { readHead } from '../kit/json-lines.ts';
import { toLooseSlug } from '../kit/scope.ts';

const SEARCHED_BYTES = 2 ** 18;
const NAMED_PATH = /"(?:path|working_directory|target_directory)": ?("(?:[^"\\]|\\[\\/]){1,1000}")/g;

/** Undefined where no folder fits, or several do and aml knows none or more than one of them. */
export function findWorkingFolder(app: App, name: string, transcript: string): string | undefined {
  const { env, config, db } = app;
  const slug = toLooseSlug(name);
  const fits = (path: string): boolean => toLooseSlug(path) === slug;
  const named = [...readHead(transcript, SEARCHED_BYTES).matchAll(NAMED_PATH)].map(([, json = '']) => json);
  const worked = named.flatMap((json) => listAncestors(json.slice(1, -1).replaceAll(/\\(.)/g, '$1'))).find(fits);
  if (worked) return worked;
  // In doubt, the chat is taken for an excluded folder's.
  const excluded = config['ingest.exclude'].map((entry) => resolvePath(env, entry)).find(fits);
  if (excluded) return excluded;
  const root = env.platform === 'win32' ? `${slug.charAt(0).toUpperCase()}:\\` : parse(env.userHome).root;
  // A slug that keeps a dash for each character tells the length of a Chinese name, and so its folder from the one above.
  const keepsDashes = /--|-$/.test(name);
  const fitsWell = (path: string): boolean => fits(path) && (!keepsDashes || toDashes(path) === toDashes(name));
  const onDisk = searchDisk(root, slug).filter(fitsWell);
  const current = findCheckout(env.cwd, env.userHome)?.worktree;
  const known = [...new Set([...listKnownFolders(db), ...(current ? [current] : [])])].filter(fitsWell).sort();
  return (
    onDisk.find((path) => isExcluded(app, path)) ??
    takeOnly(onDisk) ??
    takeOnly(onDisk.length > 0 ? known.filter((path) => existsSync(path)) : known)
  );
}

/** Whether a drive's colon gets a dash is left open. */
function toDashes(path: string): string {
  return path
    .toLowerCase()
    .replaceAll(/[^a-z\d]/g, '-')
    .replace(/^-+/, '')
    .replace(/^([a-z])-+/, '$1-');
}

/** A repository's own subfolders are the same project. */
function takeOnly([first, ...others]: string[]): string | undefined {
  const isOne = first && others.every((other) => isInside(other, first) && existsSync(join(first, '.git')));
  return isOne ? first : undefined;
}

/** The path and the folders above it, the deepest first. It may be another system's. */
function listAncestors(path: string): string[] {
  const ends = [...path.matchAll(/[/\\]|$/g)].map(({ index }) => index);
  return /^(\/|[a-z]:)/i.test(path) ? ends.reverse().map((end) => path.slice(0, end)) : [];
}

function searchDisk(folder: string, slug: string): string[] {
  const own = toLooseSlug(folder);
  if (own && !`${slug}-`.startsWith(`${own}-`)) return [];
  const below = listSubfolders(folder).flatMap((name) => searchDisk(join(folder, name), slug));
  return own === slug ? [folder, ...below] : below;
}

function listSubfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  } catch {
    return [];
  }
}
