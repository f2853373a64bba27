import { describeUnknownAgent } from '../core/agents/unknown-agent.ts';
import type { App } from '../core/store/app.ts';
import { printNote } from './output.ts';

/** Only warns, since release 0.1 took any name for `--agent`, and scripts must keep working. */
export function checkAgentOption(app: App, name: string | undefined): void {
  const warning = describeUnknownAgent(app, name);
  if (warning) printNote(`aml: ${warning}`);
}
