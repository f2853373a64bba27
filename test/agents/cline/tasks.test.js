// The entries have the forms that Cline's command-line client 2.18 wrote.
import { expect, test } from 'vitest';
import { createHome } from '../../helpers/home.js';

const EXTENSION = '.config/Code/User/globalStorage/saoudrizwan.claude-dev';
const toText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const say = (kind, value) => ({ type: 'say', say: kind, text: toText(value) });
const ask = (kind, value) => ({ type: 'ask', ask: kind, text: toText(value) });
const request = (text) =>
  say('api_req_started', {
    request: `${text}\n\n<environment_details>\n# Current Working Directory (Primary: shop) Files`,
  });

test('a task gives what was typed, answered, refused, run and planned, and grows without copies', () => {
  const home = createHome();
  const cwd = home.repository('shop');
  home.write(`${EXTENSION}/state/taskHistory.json`, JSON.stringify([{ id: '17', cwdOnTaskInitialization: cwd }]));
  const entries = [
    say('task', '写一个导出'),
    request('<task>\n写一个导出\n</task>'),
    ask('followup', { question: 'Which format?', options: ['CSV', 'JSON'] }),
    say('user_feedback', 'CSV with a BOM'),
    request("[ask_followup_question for 'Which format?'] Result:\n<answer>\nCSV with a BOM\n</answer>"),
    ask('tool', { tool: 'editedExistingFile', path: 'export.py' }),
    say('command', 'pytest\n  -q'),
    say('task_progress', '- [x] write it\n- [ ] add a test'),
    request(
      "[replace_in_file for 'export.py'] Result:\nSaved.\n\n[execute_command for 'pytest\n  -q'] Result:\nCommand failed with exit code 1.\nOutput:\nE no BOM\n\n# task_progress RECOMMENDED",
    ),
    ask('command', 'rm aREQ_APP'),
    say('user_feedback', 'never delete files'),
    request("[execute_command for 'rm a'] Result:\nThe user denied this operation."),
    say('tool', { tool: 'summarizeTask', content: 'We wrote the export.' }),
    say('completion_result', 'Done.'),
    ask('completion_result', ''),
    say('user_feedback', 'now the docs'),
    ask('plan_mode_respond', { response: 'First the README.' }),
    { ...say('text', 'Half a sen'), partial: true },
  ].map((entry, index) => ({ ts: Date.UTC(2026, 2, 2, 10, 0, index), ...entry }));
  const write = (count) =>
    home.write(`${EXTENSION}/tasks/17/ui_messages.json`, JSON.stringify(entries.slice(0, count)));
  write(11);
  expect(home.ok(['context'], { cwd })).toContain('写一个导出');
  write(entries.length);
  expect(home.json(['ingest']).skipped).toEqual([]);
  expect(home.json(['show', '17'])).toMatchObject({
    agent: 'cline',
    project: cwd,
    todos: [{ status: 'completed' }, { content: 'add a test', status: 'pending' }],
    timeline: [
      { role: 'user', text: '写一个导出' },
      { target: 'Which format?' },
      { role: 'user', text: expect.stringContaining('CSV with a BOM') },
      { kind: 'edit', target: `${cwd}/export.py`, failed: false },
      { kind: 'command', failed: true, output: 'E no BOM' },
      { target: 'rm a', failed: true },
      { text: 'never delete files', reaction: 'refusal' },
      { role: 'summary' },
      { role: 'assistant', text: 'Done.' },
      { role: 'user', text: 'now the docs', reaction: null },
      { role: 'assistant', text: 'First the README.' },
    ],
  });
});
