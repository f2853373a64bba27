import { parseObject } from '../json.ts';
import { amount, choice, flag, type Setting, text, texts } from './setting.ts';

export const DEFAULT_MODEL = 'granite-embedding-107m-multilingual';

/** What `--explain` reports and `search.off` can switch off. */
export const SIGNALS = [
  'words',
  'meaning',
  'names',
  'neighbours',
  'session',
  'dates',
  'recency',
  'voice',
  'form',
  'standing',
  'spelling',
  'variety',
] as const;

export type Signal = (typeof SIGNALS)[number];

/** Earlier releases had these signals, and a configuration that names one stays valid. */
const REMOVED_SIGNALS = ['graph', 'proximity'];

const signalsOff: Setting<string[]> = {
  ...texts([], 'Ranking signals to leave out'),
  expected: `a list of signals (${SIGNALS.join(', ')})`,
  accepts: (value) => Array.isArray(value) && value.every((name) => [...SIGNALS, ...REMOVED_SIGNALS].includes(name)),
};

const WRITER_AGENTS = ['claude', 'codex', 'gemini'];

const writerAgent: Setting<string> = {
  ...text('', 'The agent that is run headless as the writer: claude, codex or gemini; it goes before llm.url'),
  expected: `one of ${WRITER_AGENTS.join(', ')}`,
  accepts: (value) => value === '' || WRITER_AGENTS.includes(value as string),
};

const extraFields: Setting<string> = {
  ...text('', 'A JSON object of further fields for each request to llm.url'),
  expected: 'a JSON object, such as {"reasoning_effort":"low"}',
  accepts: (value) => value === '' || (typeof value === 'string' && parseObject(value) !== undefined),
};

/**
 * Every key of config.toml. A `*` in a key stands for a name of the user's choosing.
 * A help text begins with a capital and has no full stop: an imperative for a switch, and otherwise what the value is.
 */
export const SETTINGS = {
  'ingest.exclude': texts([], 'Projects that are never read: folders, with all under them, or project names'),

  'search.mode': choice(
    ['auto', 'keyword', 'semantic', 'hybrid'],
    'The default mode; auto is hybrid once a model is ready',
  ),
  'search.off': signalsOff,

  'embedding.model': text(DEFAULT_MODEL, 'A model’s name, a hub repository or a folder; with a url, its name there'),
  'embedding.mirror': text(
    'https://hf-mirror.com',
    'The mirror that `setup` offers where the model hub is out of reach',
  ),
  'embedding.url': text('', 'An OpenAI-compatible endpoint to use instead, such as http://127.0.0.1:11434/v1'),
  'embedding.key_variable': text('AML_EMBEDDING_KEY', 'The environment variable that holds the endpoint’s key'),
  'embedding.query_prefix': text('auto', 'What is put before a query; auto goes by the model’s name'),
  'embedding.text_prefix': text('auto', 'What is put before a stored text; after a change, run `aml embed`'),

  'context.budget': amount(2000, 'The most tokens that an agent is given at its start', 100),
  'hooks.context': flag(true, 'After `install`, give the context at the start and after compaction'),
  'hooks.capture': flag(true, 'Read the transcript after each turn, before compaction and at the end'),
  'hooks.recall': flag(true, 'Add a few lines to a prompt that clearly touches something on record'),
  'hooks.edit': flag(true, 'As a file is first edited, give the rules, decisions and reverted attempts about it'),
  'hooks.fix': flag(true, 'After a failed command, say what overcame that error before'),
  'hooks.nudge': flag(true, 'When a prompt looks lasting, ask the agent to store it in its own words'),
  'hooks.nudge_seconds': amount(86_400, 'After this many seconds without such a request, make one whatever the prompt'),
  'wrap.mcp': flag(true, 'Give a wrapped agent aml’s MCP tools'),
  'agents.*.command': text('', 'The program that `aml wrap NAME` starts'),
  'agents.*.args': texts([], 'Arguments before the user’s own; {context} and {context_file} are filled in'),
  'agents.*.env': texts([], 'Variables for it, as NAME=VALUE, with the same placeholders'),
  'agents.*.like': text('', 'A built-in agent whose way of taking context it shares, such as claude'),

  'memory.pin_characters': amount(2200, 'The size limit of the pinned memories that one project sees', 1),
  'memory.profile_characters': amount(1375, 'The size limit of the profile that agents get', 1),
  'consolidate.action_days': amount(
    180,
    'The days after which a session’s reads and searches are dropped; 0 keeps them',
  ),
  'llm.agent': writerAgent,
  'llm.url': text('', 'An OpenAI-compatible endpoint as the writer, such as http://localhost:11434/v1'),
  'llm.model': text('', 'The model to ask for; without it, an agent uses a cheap one'),
  'llm.extra_fields': extraFields,
  'llm.key_file': text('', 'A file of mode 0600 with the API key, if AML_LLM_KEY is unset (default: AML_HOME/llm.key)'),
  'llm.max_tokens': amount(50_000, 'The most tokens that one run may spend'),
  'llm.timeout_seconds': amount(180, 'The seconds to wait for one reply', 0.1),

  'sync.history': flag(false, 'Also send and receive sessions, with their messages and actions'),
  'sync.auto': flag(true, 'End each consolidation with a sync, once a repository is set'),
  'sync.timeout': amount(60, 'The seconds of silence from git after which an unattended sync gives up', 1),
};
