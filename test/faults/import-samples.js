// A small source in each format. `data` is what a test damages, and `write` turns it into files by name.
// Each source also holds the text INTACT, after the data and out of the damage's reach.
import Database from 'better-sqlite3';
import { stringify } from 'yaml';

export const INTACT = 'the intact entry';

const time = '2026-03-02T10:00:00Z';
const toLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const toNote = (fields, body) => `---\n${stringify(fields)}---\n${body}\n`;
const toCell = (value) => (typeof value === 'object' && value !== null ? JSON.stringify(value) : value);

/** Columns have no type, so they keep whatever they are given. */
function toSqlite(tables) {
  const db = new Database(':memory:');
  for (const [table, given] of Object.entries(tables)) {
    const rows = [given].flat().filter((row) => row?.constructor === Object && !Object.hasOwn(row, 'toString'));
    const columns = [...new Set(['id', ...rows.flatMap(Object.keys)])];
    db.exec(`CREATE TABLE ${table} (${columns.map((name) => `"${name}"`)})`);
    const insert = db.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => '?')})`);
    for (const row of rows)
      insert.run(columns.map((name) => (row[name] === true ? Buffer.from('ÿ') : toCell(row[name]))));
  }
  const bytes = db.serialize();
  db.close();
  return bytes;
}

const memory = { content: '周五不发版', category: 'decision', tags: ['发布'], importance: 0.8 };
const everosEntry = (id, { timestamp, session_id, Fact }) =>
  `<!-- entry:${id} -->\n**timestamp**: ${toCell(timestamp)}\n**session_id**: ${JSON.stringify(session_id ?? 's')}\n\n### Fact\n${toCell(Fact)}\n<!-- /entry:${id} -->\n`;
const call = { id: 'c1', function: { name: 'patch', arguments: { path: 'a.ts', patch: '*** Add File: a.ts' } } };

export const SAMPLES = {
  jsonl: {
    path: 'notes.jsonl',
    data: [{ ...memory, project: 'shop', pinned: true, state: 'active', createdAt: time, expiresAt: null, uses: 2 }],
    write: (data) => ({ 'notes.jsonl': toLines([...data, { content: INTACT }]) }),
  },
  aml: {
    path: 'export.jsonl',
    data: [
      { type: 'project', projectId: 'p1', projectName: 'shop', project: '/code/shop', keys: ['path:/code/shop'] },
      {
        type: 'memory',
        id: 1,
        uid: 'u1',
        ...memory,
        projectId: 'p1',
        supersededBy: 1,
        source: { kind: 'file', line: 1 },
      },
      { type: 'session', session: 's', agent: 'claude', cwd: '/code/shop', title: 't', titleRank: 3, startedAt: time },
      { type: 'message', session: 's', message: 'm', role: 'user', text: 'hi', time },
      { type: 'action', session: 's', action: 'a', kind: 'command', tool: 'Bash', target: 'ls', failed: false, time },
      { type: 'proposal', action: 'add', fingerprint: 'f', state: 'open', createdAt: time, before: [], after: ['u1'] },
      { type: 'tombstone', kind: 'content', hash: 'h', time },
    ],
    write: (data) => ({
      'export.jsonl': toLines([{ type: 'aml-export', version: 1 }, ...data, { content: INTACT }, { type: 'end' }]),
    }),
  },
  markdown: {
    path: 'notes',
    data: [{ name: 'n', category: 'ops', tags: ['a'], project: 'shop', date: time, metadata: { type: 'user' } }],
    write: ([fields]) => ({ 'notes/a.md': toNote(fields, '- 周五不发版'), 'notes/b.md': INTACT }),
  },
  'agent-memory-lite': {
    path: 'memory.db',
    data: [{ id: 1, ...memory, created_at: time, expires_at: null, access_count: 1, last_accessed: time }],
    write: (data) => ({ 'memory.db': toSqlite({ memories: [...data, { id: 2, ...memory, content: INTACT }] }) }),
  },
  agentmemory: {
    path: 'export.json',
    data: {
      sessions: [{ id: 's', project: 'shop', cwd: '/code/shop', startedAt: time, firstPrompt: 'hi' }],
      observations: {
        s: [{ id: 'o', timestamp: time, type: 'error', title: 'Bash', narrative: '{"command":"ls"} | x' }],
      },
      summaries: [{ sessionId: 's', title: 't', narrative: 'n', keyDecisions: ['d'], createdAt: time }],
      memories: [
        { id: 'm', type: 'bug', content: 'c', strength: 7, isLatest: false, supersedes: ['m'], project: 'shop' },
      ],
      profiles: [{ project: 'shop', conventions: ['tabs'] }],
      accessLogs: [{ memoryId: 'm', count: 2, lastAt: time }],
    },
    write: (data) => ({ 'export.json': JSON.stringify({ exportedAt: time, ...data, lessons: [{ content: INTACT }] }) }),
  },
  everos: {
    path: 'everos',
    data: [
      { summary: 's', explicit_info: [{ description: 'Uses vim', category: 'tools' }], profile_timestamp_ms: 1.77e12 },
      { date: time, deprecated_entries: { f1: 'f1' } },
      { timestamp: time, session_id: 's', Fact: 'Owns a bike' },
      { name: 'publish', description: 'd', confidence: 0.5 },
    ],
    write: ([profile, log, entry, skill]) => ({
      'everos/app/shop/users/me/user.md': toNote(profile, ''),
      'everos/app/shop/users/me/.atomic_facts/a.md': toNote(log, everosEntry('f1', entry ?? {})),
      'everos/app/shop/agents/bot/skills/skill_a/SKILL.md': toNote(skill, 'Run it.'),
      'everos/app/shop/users/you/.atomic_facts/a.md': everosEntry('f1', { timestamp: time, Fact: INTACT }),
    }),
  },
  'claude-mem': {
    path: 'claude-mem.db',
    data: {
      sdk_sessions: { id: 1, content_session_id: 's', memory_session_id: 'o', project: 'shop', started_at: time },
      user_prompts: { content_session_id: 's', prompt_number: 1, prompt_text: 'hi', created_at: time },
      observations: {
        id: 1,
        memory_session_id: 'o',
        type: 'bugfix',
        title: 't',
        files_modified: ['a'],
        created_at: time,
      },
      session_summaries: { id: 1, memory_session_id: 'o', request: 'r', next_steps: 'n', created_at: time },
    },
    write: (data) => ({
      'claude-mem.db': toSqlite({ ...data, observations: [data.observations, { id: 2, text: INTACT }] }),
    }),
  },
  hermes: {
    path: '.hermes',
    data: [
      { id: 's', source: 'cli', title: 't', cwd: '/code/shop', started_at: 1.77e9, model_config: {} },
      { session_id: 's', role: 'user', content: 'hi', timestamp: 1.77e9, active: 1, compacted: 0 },
      { session_id: 's', role: 'assistant', content: null, timestamp: 1.77e9, tool_calls: [call] },
      { session_id: 's', role: 'tool', tool_call_id: 'c1', tool_name: 'patch', content: { output: 'x', exit_code: 1 } },
      { name: 'deploy', description: 'd', metadata: { hermes: { tags: ['ops'] } } },
      { note: '喜欢简短的回答' },
    ],
    write: ([session, user, assistant, tool, skill, profile]) => {
      const last = { session_id: 's', role: 'user', content: INTACT, timestamp: 1.78e9 };
      // Ids have gaps where sessions were deleted.
      const messages = [user, assistant, tool, last].map((row, index) => ({ ...row, id: 1000 ** (index + 1) }));
      return {
        '.hermes/state.db': toSqlite({ sessions: [session, { id: 'other', started_at: 1 }], messages }),
        '.hermes/memories/USER.md': `${toCell(profile?.note)}\n§\nUses vim`,
        '.hermes/skills/deploy/SKILL.md': toNote(skill, 'Run it.'),
      };
    },
  },
};
