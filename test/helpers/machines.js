import { join } from 'node:path';
import { createHome, ROOT } from './home.js';

/** Homes that sync through one bare repository. Each skew, in milliseconds, makes a machine with that wrong a clock. */
export function createMachines(...skews) {
  const hub = createHome('hub');
  const url = hub.folder('共享 memory.git');
  hub.git(url, 'init', '-q', '--bare');
  const NODE_OPTIONS = `--require ${JSON.stringify(join(ROOT, 'test', 'helpers', 'skew-clock.cjs'))}`;
  const machines = skews.map((skew) => {
    const home = createHome();
    if (skew !== 0) Object.assign(home.env, { NODE_OPTIONS, CLOCK_SKEW_MS: String(skew) });
    return Object.assign(home, { sync: () => home.json(['sync', url]) });
  });
  const git = (...args) => hub.git(url, ...args);
  return { hub, url, machines, git, readTip: () => git('grep', '-h', '', 'aml-sync') };
}

export const listAll = (home) => home.json(['list', '--state', 'all', '-l', '1000']);

/** All that machines must agree on, without what is each one's own. */
export function describeStore(home) {
  const memories = listAll(home);
  const uidOf = (id) => memories.find((memory) => memory.id === id)?.uid ?? null;
  return memories
    .map(({ id, project, uses, lastUsedAt, ...shared }) => ({ ...shared, supersededBy: uidOf(shared.supersededBy) }))
    .sort((a, b) => a.uid.localeCompare(b.uid));
}
