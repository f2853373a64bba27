import { createRequire } from 'node:module';
import { assistant, writeSession } from './claude.js';

const Database = createRequire(import.meta.url)('better-sqlite3');

/** A session in which the person typed these turns, each with a short reply. */
export function say(home, turns, options) {
  return writeSession(
    home,
    [turns].flat().flatMap((text) => [text, assistant('Done.')]),
    options,
  );
}

export const listAll = (home) => home.json(['list', '--state', 'all', '-l', '100000']);
export const listTexts = (home, state = 'active') =>
  home.json(['list', '--state', state, '-l', '100000']).map(({ content }) => content);

/** Opens the store itself, for what no command does: ageing a memory, or checking the file's soundness. */
export function withStore(home, work, file = home.db) {
  const db = new Database(file);
  try {
    return work(db);
  } finally {
    db.close();
  }
}
