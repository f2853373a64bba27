import type { App } from '../app.ts';
import { resolvePath } from '../environment.ts';
import { isInside, lastPathPart, realPath } from '../files/folders.ts';
import { inspectFolder } from './place.ts';

/** Whether `ingest.exclude` covers this folder, or the repository that it belongs to. */
export function isExcluded({ config, env }: App, folder: string): boolean {
  const excluded = config['ingest.exclude'];
  if (excluded.length === 0) return false;
  const { root } = inspectFolder(env, folder);
  return excluded.some((entry) => {
    if (entry.toLowerCase() === lastPathPart(root).toLowerCase()) return true;
    const path = entry.startsWith('~') ? resolvePath(env, entry) : entry;
    return [path, realPath(path)].some((top) => isInside(folder, top) || isInside(root, top));
  });
}
