import { toIso } from '../../base/time.ts';
import type { Db } from '../db/db.ts';

export interface Project {
  /** The row id, which never leaves this store. */
  id: number;
  /** The same on every machine: `projectId` in JSON. */
  uid: string;
  name: string;
  /** Null for a project that is known by name alone. */
  root: string | null;
  remote: string | null;
}

/** How JSON names a project. All are null for what is global. */
export interface ProjectFields {
  project: string | null;
  projectId: string | null;
  projectName: string | null;
}

export interface ProjectSummary extends ProjectFields {
  remote: string | null;
  sessions: number;
  memories: number;
  lastActiveAt: string | null;
}

const WINDOWS_PATH = /^([A-Za-z]:[/\\]|\\\\)/;

/** Selects `ProjectFields` in a query that joins `projects`. */
export const PROJECT_COLUMNS = 'projects.root AS project, projects.uid AS projectId, projects.name AS projectName';

export function toProjectFields(project: Project | null | undefined): ProjectFields {
  return { project: project?.root ?? null, projectId: project?.uid ?? null, projectName: project?.name ?? null };
}

export function getProject(db: Db, id: number | null): Project | undefined {
  return db.get('SELECT * FROM projects WHERE id = ?', id);
}

export function allProjects(db: Db): Project[] {
  return db.all('SELECT * FROM projects ORDER BY name, id');
}

/** Also finds the project that one with this uid was merged into. */
export function findProjectByUid(db: Db, uid: string): Project | undefined {
  return findProjectByKey(db, `uid:${uid}`);
}

/** The key of a Windows path is found in any letter case and with either kind of slash. */
export function findProjectByKey(db: Db, key: string): Project | undefined {
  const sql = 'SELECT projects.* FROM project_keys JOIN projects ON projects.id = project_id WHERE key = ?';
  const exact = db.get<Project>(sql, key);
  if (exact || !key.startsWith('path:') || !WINDOWS_PATH.test(key.slice(5))) return exact;
  const wanted = foldPath(key.slice(5));
  const keys = db.column<string>("SELECT key FROM project_keys WHERE key LIKE 'path:%'");
  return db.get(sql, keys.find((known) => foldPath(known.slice(5)) === wanted) ?? null);
}

/** One spelling for all the ways to write a Windows path. Other paths stay as they are. */
export function foldPath(path: string): string {
  return WINDOWS_PATH.test(path) ? path.toLowerCase().replaceAll('\\', '/').replace(/\/$/, '') : path;
}

export function addProjectKey(db: Db, project: Project, key: string): void {
  db.run('INSERT OR REPLACE INTO project_keys (key, project_id) VALUES (?, ?)', key, project.id);
}

/** Every folder at which the project has been seen: clones, worktrees and earlier names. */
export function listProjectFolders(db: Db, project: Project): string[] {
  return db.column("SELECT substr(key, 6) FROM project_keys WHERE project_id = ? AND key LIKE 'path:%'", project.id);
}

/** The same for all projects. */
export function listKnownFolders(db: Db): string[] {
  return db.column("SELECT substr(key, 6) FROM project_keys WHERE key LIKE 'path:%'");
}

export function insertProject(db: Db, fields: Omit<Project, 'id'>): Project {
  const id = db.insert('INSERT INTO projects (uid, name, root, remote) VALUES (:uid, :name, :root, :remote)', fields);
  const project = { id, ...fields };
  addProjectKey(db, project, `uid:${project.uid}`);
  if (project.remote) addProjectKey(db, project, `remote:${project.remote}`);
  return project;
}

/** Lists every project with its counts, the most recently active first. */
export function summariseProjects(db: Db): ProjectSummary[] {
  const rows = db.all<Omit<ProjectSummary, 'lastActiveAt'> & { lastActiveAt: number | null }>(
    `SELECT ${PROJECT_COLUMNS}, remote,
       (SELECT count(*) FROM sessions WHERE project_id = projects.id) AS sessions,
       (SELECT count(*) FROM memories WHERE project_id = projects.id AND state = 'active') AS memories,
       (SELECT max(ended_at) FROM sessions WHERE project_id = projects.id) AS lastActiveAt
     FROM projects ORDER BY lastActiveAt DESC, name`,
  );
  return rows.map((row) => ({ ...row, lastActiveAt: toIso(row.lastActiveAt) }));
}
