import { assistant, bash, writeMemoryFile, writeSession } from '../helpers/claude.js';

const toBatch = (text) =>
  Array.from({ length: 50 }, (_, line) => JSON.stringify({ content: `${text} ${line}` })).join('\n');
const asTheyAre = (...lines) => lines.map((line) => () => ({ args: line.split(' ') }));

// Each write prepares one run of a command from a new text. `acknowledges` must be a memory once it has exited 0.

export function listStoreWrites(home) {
  home.storeAll(['one', 'two', 'three', { content: 'four', category: 'scratch' }]);
  return [
    (text) => ({ args: ['store', text], acknowledges: text }),
    (text) => ({ args: ['store', '--batch'], input: toBatch(text), acknowledges: `${text} 49` }),
    (text) => ({ args: ['import', home.write('import.jsonl', toBatch(text))], acknowledges: `${text} 49` }),
    (text) => {
      const turns = Array.from({ length: 20 }, () => [`${text} 请修复`, ...bash('make', 'ok'), assistant('done')]);
      writeSession(home, turns.flat());
      return { args: ['ingest'] };
    },
    (text) => ({ args: ['update', '1', '--content', `edited ${text}`] }),
    (text) => {
      home.ok(['store', `doomed ${text}`]);
      return { args: ['purge', '--matching', `doomed ${text}`, '--yes'] };
    },
    (text) => {
      home.ok(['update', '2', '-t', text]);
      return { args: ['undo'] };
    },
    (text) => {
      home.storeAll([text, `${text}-twin`].map((project) => ({ content: `a note on ${project}`, project })));
      return { args: ['projects', 'merge', text, `${text}-twin`] };
    },
    ...asTheyAre('pin 2', 'unpin 2', 'delete 3', 'restore 3', 'clean -c scratch --force', 'consolidate'),
    ...asTheyAre('accept --all', 'reject --all', 'reindex', 'vacuum', 'backup'),
  ];
}

/** The commands that also write outside the store. The vault, the repository and the model must be set. */
export function listOutsideWrites(home) {
  const file = writeMemoryFile(home, '/code/shop', 'MEMORY.md', '- an entry of the agent’s\n- another that stays\n');
  return {
    file,
    writes: [
      (text) => {
        home.write(`notes/aml/Memories/Global/${text}.md`, `a note ${text}`);
        home.ok(['store', '--batch'], { input: toBatch(`mirrored ${text}`) });
        return { args: ['vault'], acknowledges: `a note ${text}` };
      },
      ...asTheyAre('sync', 'embed'),
      (text) => {
        home.ok(['ingest']);
        const { id } = home.json(['list', '-l', '9999']).find(({ source }) => source.line === 1);
        return { args: ['update', String(id), '--content', `an entry of ${text}`, '--write-back'] };
      },
      (text) => ({ args: ['config', 'set', 'llm.model', text] }),
      ...asTheyAre('install claude', 'uninstall claude'),
    ],
  };
}
