export const CONSOLIDATION_TABLES = `
-- A proposal is kept after it is settled, so that its fingerprint stops a rejected one from returning.
CREATE TABLE proposals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  action TEXT NOT NULL,
  reason TEXT NOT NULL,
  fingerprint TEXT NOT NULL UNIQUE,
  state TEXT NOT NULL,
  before_ids TEXT NOT NULL,
  after_ids TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
`;
