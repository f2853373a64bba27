import { suggest } from '../base/text/spelling.ts';
import type { App } from '../store/app.ts';
import { AGENTS } from './agents.ts';

/** A warning for a name that is no agent's. One that config.toml defines, or that an import brought along, is known. */
export function describeUnknownAgent({ db, config }: App, name: string | undefined): string | undefined {
  const builtIn = AGENTS.map((agent) => agent.name);
  if (!name || builtIn.includes(name)) return undefined;
  const configured = Object.keys(config).flatMap((key) => /^agents\.(.+)\.\w+$/.exec(key)?.[1] ?? []);
  const stored = db.column<string>(
    'SELECT agent FROM sessions UNION SELECT source_agent FROM memories WHERE source_agent IS NOT NULL',
  );
  const known = [...new Set([...builtIn, ...configured, ...stored])];
  if (known.includes(name)) return undefined;
  return [`There is no agent "${name}".`, suggest(name, known) ?? [], `Known: ${known.join(', ')}`].flat().join(' ');
}
