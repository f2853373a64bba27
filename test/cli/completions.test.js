import { readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeSession } from '../helpers/claude.js';
import { AML, createHome, ROOT } from '../helpers/home.js';
import { needProgram } from '../helpers/needs.js';
import { openTerminal } from '../helpers/terminal.js';

const SHELLS = [
  ['bash', 'aml.bash', 'bash --norc', ''],
  ['zsh', '_aml', 'zsh -f', 'autoload compinit; compinit -u; '],
  ['fish', 'aml.fish', 'fish --no-config', ''],
];

test.for(SHELLS)('%s completes commands, flags and live values', async ([shell, file, start, prepare], context) => {
  const home = createHome();
  const script = `${ROOT}completions/${file}`;
  expect(readFileSync(script, 'utf8'), 'npm run generate').toBe(home.ok(['completions', shell]));
  needProgram(context, shell, '--version');
  writeSession(home, ['hello'], { session: 'feed-1234', cwd: '/code/订单 $(touch owned)' });
  home.ok(['ingest']);
  home.storeAll(['kept', { content: 'archived', category: '运维' }]);
  home.ok(['delete', '2']);
  symlinkSync(AML, `${home.folder('bin')}/aml`);
  const terminal = openTerminal(context, home, start, {
    size: [120, 40],
    env: { PATH: `${home.resolve('bin')}:${home.env.PATH}` },
  });
  terminal.type(
    `${prepare}source '${script}'; echo loaded-(echo 1)\r`.replace(
      '(echo 1)',
      shell === 'fish' ? '(echo 1)' : '$(echo 1)',
    ),
  );
  await terminal.sees('loaded-1');
  for (const [typed, completed] of [
    ['aml reind', 'aml reindex'],
    ['aml search --by-', 'aml search --by-session'],
    ['aml search -m hy', 'aml search -m hybrid'],
    ['aml restore ', 'aml restore 2'],
    ['aml list -c 运', 'aml list -c 运维'],
    ['aml show fe', 'aml show feed-1234'],
    ['aml list --project 订', 'aml list --project 订单\\ \\$\\(touch\\ owned\\)'],
  ]) {
    terminal.type(`${typed}\t`);
    await terminal.sees(completed);
    terminal.press('C-u');
  }
});
