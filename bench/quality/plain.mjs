// The baseline: FTS5's own BM25 with the Porter stemmer, Chinese cut by jieba, and the query's words joined by OR.
import { Jieba } from '@node-rs/jieba';
import { dict } from '@node-rs/jieba/dict.js';
import Database from 'better-sqlite3';

const jieba = Jieba.withDict(dict);
const toWords = (text) =>
  (/\p{sc=Han}/u.test(text) ? jieba.cutForSearch(text).join(' ') : text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** The ids of the ten best messages, or sessions, for each question. */
export function searchPlainly(docs, questions, { pooled, bySession }) {
  const indexes = new Map();
  return questions.map(({ query, project }) => {
    const scope = pooled ? '' : project;
    if (!indexes.has(scope)) indexes.set(scope, buildIndex(docs.filter((doc) => pooled || doc.project === project)));
    const match = toWords(query).map((word) => `"${word}"`);
    const found = match.length > 0 ? indexes.get(scope).all(match.join(' OR ')) : [];
    return [...new Set(found.map((row) => (bySession ? row.session : row.id)))].slice(0, 10);
  });
}

function buildIndex(docs) {
  const db = new Database(':memory:');
  db.exec(`CREATE VIRTUAL TABLE docs USING fts5(text, id UNINDEXED, session UNINDEXED, tokenize = 'porter unicode61')`);
  const insert = db.prepare('INSERT INTO docs VALUES (?, ?, ?)');
  db.transaction(() => {
    for (const { text, id, session } of docs) insert.run(toWords(text).join(' '), id, session);
  })();
  return db.prepare('SELECT id, session FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT 200');
}
