// The baseline: parse, insert into FTS5, and answer with one ranked OR query.
// usage: plain-fts.cjs DB ingest FOLDER | plain-fts.cjs DB search WORDS
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const Database = require('better-sqlite3');

const [file, job, argument] = process.argv.slice(2);
const db = new Database(file);

function textOf(content) {
  return typeof content === 'string' ? content : (content ?? []).map((block) => block.text ?? '').join('\n');
}

function ingest(folder) {
  db.pragma('journal_mode = WAL');
  db.exec("CREATE VIRTUAL TABLE messages USING fts5(text, uuid UNINDEXED, tokenize = 'porter unicode61')");
  const insert = db.prepare('INSERT INTO messages VALUES (?, ?)');
  db.transaction(() => {
    for (const name of readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.jsonl'))) {
      for (const line of readFileSync(join(folder, name), 'utf8').split('\n').filter(Boolean)) {
        const record = JSON.parse(line);
        const text = textOf(record.message?.content);
        if (text) insert.run(text, record.uuid);
      }
    }
  })();
}

function search(words) {
  const terms = words.split(/[\s?？,，"]+/).filter(Boolean);
  const sql = 'SELECT uuid, substr(text, 1, 300) FROM messages WHERE messages MATCH ? ORDER BY rank LIMIT 10';
  console.log(JSON.stringify(db.prepare(sql).all(terms.map((term) => `"${term}"`).join(' OR '))));
}

({ ingest, search })[job](argument);
db.close();
