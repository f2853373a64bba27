import { execFileSync, spawnSync } from 'node:child_process';
import { expect, onTestFinished } from 'vitest';
import { AML } from './home.js';
import { needProgram } from './needs.js';

export const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** The shell line that runs the built executable. */
export const amlLine = (...args) => [process.execPath, AML, ...args].map(quote).join(' ');

/** Runs a shell line in a tmux server of its own, which ends with the test. */
export function openTerminal(context, home, line, { size: [columns, rows] = [80, 24], cwd = '.', env } = {}) {
  needProgram(context, 'tmux', '-V');
  const server = ['-u', '-f', '/dev/null', '-S', home.resolve('..', `tmux-${Math.random().toString(36).slice(2, 8)}`)];
  const options = { env: { ...home.env, SHELL: '/bin/sh', ...env }, encoding: 'utf8' };
  const tmux = (...args) => execFileSync('tmux', [...server, ...args], options);
  onTestFinished(() => spawnSync('tmux', [...server, 'kill-server'], options));
  const session = ['new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, '-c', home.resolve(cwd)];
  tmux(
    'start-server',
    ';',
    'set',
    '-s',
    'set-clipboard',
    'on',
    ';',
    ...session,
    `${line}; echo "exit $?"; stty -a; sleep 600`,
  );
  const screen = (...flags) => tmux('capture-pane', '-p', ...flags);
  const watch = (read) => expect.poll(read, { timeout: 20_000, interval: 30 });
  return {
    tmux,
    screen,
    /** By tmux's names, such as `Enter` or `C-u`. */
    press: (...keys) => tmux('send-keys', ...keys),
    type: (text) => tmux('send-keys', '-l', '--', text),
    paste: (text) => tmux('set-buffer', text, ';', 'paste-buffer', '-p'),
    show: (format) => tmux('display', '-p', format).trim(),
    sees: (wanted) => watch(() => screen()).toMatch(wanted),
    misses: (unwanted) => watch(() => screen()).not.toMatch(unwanted),
    watch,
  };
}
