import type { Command } from 'commander';
import { AGENTS, getAgent } from '../../core/agents/agents.ts';
import { findHookEvent, type HookCall, isCovered, runHook } from '../../core/assist/hooks.ts';
import { NO_MEMORY } from '../../core/assist/quote.ts';
import { describeError, UsageError } from '../../core/base/errors.ts';
import { parseObject } from '../../core/base/json.ts';
import { writeLog } from '../../core/base/log.ts';
import { learnNow } from '../../core/upkeep/consolidate/learn-now.ts';
import { Cli } from '../cli.ts';
import { explainFailure } from '../failure.ts';
import { readStdin } from '../input.ts';
import { describe } from '../options.ts';
import { printLine, printNote } from '../output.ts';

interface Options {
  home?: string;
  wrapped?: boolean;
  budget?: number;
  query?: string;
  from?: string;
}

/**
 * How long a hook waits for the store's lock.
 * An ingest holds it for some 20 ms at a time, and the agent must not wait for anything longer.
 */
const LOCK_WAIT_MS = 150;

export default function define(command: Command, outer: Cli): void {
  const examples = [
    `echo '{"cwd":"/code/shop"}' | aml hook claude SessionStart`,
    `echo '{"prompt":"怎么部署"}' | aml hook gemini BeforeAgent`,
  ];
  describe(command, 'Answer an agent’s hook; `wrap` and `install` set these up. Always exits 0.', examples, {
    json: false,
  })
    .argument('[agent]', AGENTS.flatMap(({ name, hooks }) => (hooks ? name : [])).join(', '))
    .argument('[event]', 'the agent’s name for it, such as SessionStart')
    .option('--home <folder>', 'in place of AML_HOME')
    .option('--wrapped', 'it was registered by `wrap`')
    .option('--budget <tokens>', 'of the context', (text) => Number(text) || undefined)
    .option('--query <text>', 'add what is on record about this task to the context')
    .option('--from <session>', 'hand that session’s work over')
    // Exit code 2 would block the user's prompt.
    .allowUnknownOption()
    .allowExcessArguments()
    .exitOverride((error) => {
      throw Object.assign(error, { exitCode: 0 });
    })
    .action(async (agent = '', event = '', options: Options) => {
      const variables = { ...outer.env.variables, ...(options.home && { AML_HOME: options.home }) };
      const cli = new Cli(
        {
          ...outer.env,
          variables,
          isHomeUnexported: variables.AML_HOME !== outer.env.variables.AML_HOME,
        },
        outer.program,
      );
      Object.assign(cli.options, outer.options, { lockWaitMs: LOCK_WAIT_MS });
      try {
        await answer(cli, agent, event, options);
        cli.close();
      } catch (error) {
        writeLog(cli, `hook ${agent} ${event}`, error);
        if (error instanceof UsageError) printNote(`aml: ${describeError(error)}`);
      }
    });
}

async function answer(cli: Cli, agentName: string, eventName: string, options: Options): Promise<void> {
  const agent = getAgent(agentName);
  const [hookEventName, purpose] = findHookEvent(agent, eventName);
  const text = await readStdin('An agent sends a hook one JSON object.');
  const input = text.trim() ? parseObject(text) : {};
  if (!input) throw new UsageError('The input of a hook must be one JSON object.');
  const call: HookCall = { ...options, agent, purpose, input, isWrapped: options.wrapped === true, learn: learnNow };
  const send = (additionalContext: string, systemMessage?: string): void =>
    printLine(
      toJson(
        cli,
        agent.takesBareContext
          ? { additionalContext }
          : { systemMessage, hookSpecificOutput: { hookEventName, additionalContext } },
      ),
    );
  if (isCovered(cli.env, call, 'hooks')) return;
  if (purpose !== 'prompt') cli.options.mayEmbed = false;
  try {
    const { context, notice } = await runHook(cli.open(), call);
    if (context) send(context, notice && `aml: ${notice}`);
  } catch (error) {
    // The start is the one time that a failure is shown, unless `wrap` has shown it.
    if (purpose === 'start' && !isCovered(cli.env, call, 'context'))
      send(NO_MEMORY, `aml: ${explainFailure(cli, error)}`);
    throw error;
  }
}

/** Windows PowerShell reads a program's output in the system's code page, which only ASCII survives. */
function toJson({ env }: Cli, reply: object): string {
  const json = JSON.stringify(reply);
  if (env.platform !== 'win32') return json;
  return json.replaceAll(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
