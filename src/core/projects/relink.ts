import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import type { App } from '../app.ts';
import { resolvePath } from '../environment.ts';
import { NotFoundError, UsageError } from '../errors.ts';
import { lastPathPart } from '../files/folders.ts';
import { inRun } from '../memories/journal.ts';
import { selectMemories } from '../memories/read.ts';
import { reindexRows } from '../text-index/reindex.ts';
import { attachPlace, recognise } from './identify.ts';
import { inspectFolder } from './place.ts';
import { allProjects, type Project, toProjectFields } from './projects.ts';

/** Points a project at a folder. What was recorded in that folder meanwhile joins it. */
export function linkProject(app: App, project: Project, folder: string): Project {
  const path = resolvePath(app.env, folder);
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new NotFoundError(`There is no folder ${path}.`, 'Give the folder where the project is now.');
  }
  const place = inspectFolder(app.env, path);
  return app.db.write(() => {
    const other = recognise(app, place);
    if (other && other.id !== project.id) mergeProjects(app, other, project);
    return attachPlace(app, project, place, true);
  });
}

/** Moves the memories and history of `source` to `target`, which from then on answers for both. */
export function mergeProjects(app: App, source: Project, target: Project): void {
  if (source.id === target.id) throw new UsageError(`Both are the project ${target.name}.`, 'Name two projects.');
  const { db } = app;
  const move = (table: string): number[] =>
    db.column(`UPDATE ${table} SET project_id = ? WHERE project_id = ? RETURNING id`, target.id, source.id);
  inRun(app, 'projects merge', (run) => {
    for (const memory of selectMemories(db, 'project_id = ?', source.id)) {
      run.change(memory, toProjectFields(target), 'move', `${source.name} was merged into ${target.name}`);
    }
    move('sessions');
    reindexRows(app, 'message', move('messages'));
    reindexRows(app, 'action', move('actions'));
    db.run('UPDATE project_keys SET project_id = ? WHERE project_id = ?', target.id, source.id);
    db.run('UPDATE projects SET root = coalesce(root, ?) WHERE id = ?', source.root, target.id);
    db.run('DELETE FROM projects WHERE id = ?', source.id);
  });
}

/** Projects whose folder is gone and that may be this one under an earlier name or in an earlier place. */
export function findMovedProjects(app: App, folder = app.env.cwd): Project[] {
  const { root } = inspectFolder(app.env, folder);
  return allProjects(app.db).filter(
    (project) =>
      project.root !== null &&
      isAbsolute(project.root) &&
      (dirname(project.root) === dirname(root) || project.name === lastPathPart(root)) &&
      !existsSync(project.root),
  );
}
