export const PROJECT_TABLES = `
CREATE TABLE projects (
  id INTEGER PRIMARY KEY,
  uid TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  root TEXT,
  remote TEXT
);

-- The ways to recognise a project: 'path:…', 'remote:…', 'inode:…', 'name:…', and 'uid:…' of one merged into it.
CREATE TABLE project_keys (
  key TEXT PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX project_keys_by_project ON project_keys (project_id);
`;
