// The plugin for opencode and Kilo.
import { callHook, joinTexts } from '../call-hook.js';

const EDIT_TOOLS = ['edit', 'multiedit', 'write', 'apply_patch'];
/** The request that names a session passes through the same hook as the agent's own. */
const TITLE_PROMPT = /^You are a title generator/;

export function connect({ command, database }, { client, directory }) {
  /** The context of each of the person's sessions. It stays the same until a compaction, so the prompt cache holds. */
  const contexts = new Map();
  const call = (event, session, input) =>
    callHook(command, event, { session_id: session, cwd: directory, transcript_path: database, ...input });
  const start = (session, source) => contexts.set(session, call('SessionStart', session, { source }));

  return {
    async 'chat.message'({ sessionID }, { message, parts }) {
      if (!contexts.has(sessionID)) {
        const { data } = await client.session.get({ path: { id: sessionID } });
        // A subagent's prompts are not the person's.
        if (!data || data.parentID) return;
        start(sessionID, data.time.created < performance.timeOrigin ? 'resume' : 'startup');
      }
      await contexts.get(sessionID);
      // `opencode run` puts quotes around its argument.
      const prompt = process.argv.includes('run') ? joinTexts(parts).replace(/^"(.*)"$/s, '$1') : joinTexts(parts);
      const text = prompt && (await call('UserPromptSubmit', sessionID, { prompt }));
      // Parts are sorted by their ids.
      const id = `${parts.at(-1)?.id}aml`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },

    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const context = await contexts.get(sessionID);
      if (context && !TITLE_PROMPT.test(system[0])) system.push(context);
    },

    async 'tool.execute.after'({ tool, sessionID, args }, result) {
      let note = '';
      if (EDIT_TOOLS.includes(tool)) {
        const files = args.filePath ?? result.metadata?.files?.map(({ filePath }) => filePath);
        note = await call('Edit', sessionID, { files });
      } else if (tool === 'bash' && result.metadata?.exit) {
        note = await call('Failure', sessionID, { command: args.command, output: result.output });
      }
      if (note) result.output += `\n\n${note}`;
    },

    async event({ event: { type, properties } }) {
      const session = properties?.sessionID;
      if (!contexts.has(session)) return;
      if (type === 'session.compacted') start(session, 'compact');
      if (type === 'session.idle') await call('Stop', session);
    },

    async dispose() {
      for (const session of contexts.keys()) await call('SessionEnd', session);
    },
  };
}
