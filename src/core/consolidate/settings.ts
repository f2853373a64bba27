import { amount, text } from '../config/setting.ts';

export const consolidateSettings = {
  'memory.pin_characters': amount(2200, 'the size limit of the pinned memories that one project sees', 1),
  'memory.profile_characters': amount(1375, 'the size limit of the profile that agents get', 1),
  'consolidate.action_days': amount(
    180,
    'after this many days a session’s reads and searches are dropped; 0 keeps them',
  ),
  'llm.url': text('', 'an OpenAI-compatible endpoint, such as http://localhost:11434/v1; empty means no LLM'),
  'llm.model': text('', 'the model to ask for'),
  'llm.key_file': text('', 'a file of mode 0600 with the API key, if AML_LLM_KEY is unset (default: AML_HOME/llm.key)'),
  'llm.max_tokens': amount(50_000, 'the most tokens that one run may spend'),
  'llm.timeout_seconds': amount(60, 'how long to wait for one reply', 0.1),
};
