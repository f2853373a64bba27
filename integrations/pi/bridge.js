// The extension for Pi, which loads it anew for each session.
import { callHook, joinTexts } from '../call-hook.js';

export function connect({ command }, pi) {
  /** It stays the same until a compaction, so the prompt cache holds. */
  let context;
  let isCompacted = false;
  let typed = '';
  const call = (event, { cwd, sessionManager }, input) =>
    callHook(command, event, {
      session_id: sessionManager.getSessionId(),
      transcript_path: sessionManager.getSessionFile(),
      cwd,
      ...input,
    });

  // By the time that the agent starts, skills and templates have been expanded into the prompt.
  pi.on('input', ({ text, source }) => {
    typed = source === 'extension' ? '' : text;
  });

  pi.on('before_agent_start', async ({ systemPrompt }, run) => {
    const isResumed = run.sessionManager.getEntries().some(({ message }) => message?.role === 'assistant');
    context ??= await call('SessionStart', run, { source: isCompacted ? 'compact' : isResumed ? 'resume' : 'startup' });
    const content = typed && (await call('UserPromptSubmit', run, { prompt: typed }));
    return {
      ...(context && { systemPrompt: `${systemPrompt}\n\n${context}` }),
      ...(content && { message: { customType: 'aml', content, display: false } }),
    };
  });

  pi.on('tool_result', async ({ toolName, input, content, isError }, run) => {
    let text = '';
    if (/^(edit|write)$/.test(toolName) && !isError) text = await call('Edit', run, { files: input.path });
    else if (/^(bash|powershell)$/.test(toolName) && isError)
      text = await call('Failure', run, { command: input.command, output: joinTexts(content) });
    return text ? { content: [...content, { type: 'text', text }] } : undefined;
  });

  pi.on('session_compact', () => {
    context = undefined;
    isCompacted = true;
  });

  pi.on('agent_end', async (_, run) => {
    await call('Stop', run);
  });

  pi.on('session_shutdown', async ({ reason }, run) => {
    if (reason !== 'reload') await call('SessionEnd', run);
  });
}
