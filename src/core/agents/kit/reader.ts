import type { Environment } from '../../base/environment.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Origin } from '../../base/text/machine-text.ts';
import type { App } from '../../store/app.ts';
import type { ActionKind, Phase, Reaction, Role, Todo } from '../../store/history/history.ts';
import type { Project } from '../../store/projects/projects.ts';

/** What a transcript says, in terms that all agents share. Texts are raw: redacting and cutting come later. */
export type TranscriptEvent =
  | SessionEvent
  | MessageEvent
  /** The agent's turn is over, so its last reply was final, though no prompt may follow. */
  | { type: 'turn-end'; time: number; subagent?: string }
  /** The turn ended well with calls that followed this reply. So it is the turn's answer, and takes the last call's time. */
  | { type: 'answer'; id: string; time: number }
  /** The person went back to before these prompts. All that was said between the two times is taken back with them. */
  | { type: 'rewind'; prompts: string[]; since: number; until: number }
  | ActionEvent
  /** The result of the action with this `id`. */
  | { type: 'result'; id: string; output: string; failed: boolean }
  /** The whole to-do list, which replaces any earlier one. */
  | { type: 'todos'; todos: Todo[] }
  /** With `leaf`, the title is for whichever session holds that message. */
  | { type: 'title'; title: string; byUser?: boolean; leaf?: string }
  /** Takes back a message or action of this session. One with the same id may follow. */
  | { type: 'retract'; id: string }
  | { type: 'skip'; line?: number; reason: string };

export interface ActionEvent {
  type: 'action';
  id: string;
  time: number;
  kind: ActionKind;
  tool: string;
  target: string;
  subagent?: string;
  /** The action or message that release 0.1 stored this as a part of. If that was purged, this is barred too. */
  within?: string;
}

export interface MessageEvent {
  type: 'message';
  id: string;
  time: number;
  role: Role;
  text: string;
  subagent?: string;
  /** Without it, a prompt's origin is judged from its words. */
  origin?: Origin | null;
  reaction?: Reaction | null;
  /** Without it, a reply's phase is told from what follows it. */
  phase?: Phase | null;
  rewound?: boolean;
  /** The action in whose result these words stood. If that was purged, they are barred too. */
  action?: string;
}

/**
 * Says which session the following events belong to, so it comes first in every reading, resumed ones too.
 * Send it again when the branch changes. The first `cwd` of a session decides its project.
 */
export interface SessionEvent {
  type: 'session';
  id: string;
  cwd?: string;
  /** For a source that knows no folder. */
  projectName?: string;
  remoteUrl?: string;
  branch?: string;
  interactive?: boolean;
  /** Another agent or tool started it and writes its prompts. */
  automated?: boolean;
  /** The person moved the session to `cwd`, so it changes its project. */
  hasMoved?: boolean;
  /** It opens with an import of another agent's session, which release 0.1 stored whole and under the import's time. */
  isCopy?: boolean;
}

/** How far a file was read. A reader changes it as it goes, and it is saved with the events sent so far. */
export interface Cursor {
  offset?: number;
  line?: number;
  /** A hash of the bytes before `offset`, to notice a file that was rewritten. */
  check?: number;
  /** The first few lines that could not be read, for `doctor`. */
  skipped?: number[];
  /** A hash of `ingest.exclude`, if that left sessions out. Under another list, the file is read anew. */
  excluded?: number;
  /** Why the last reading broke off, for `doctor`. */
  failure?: string;
  /** What the reader remembers between readings. It is written to the store, so redact any text in it. */
  state?: JsonObject;
}

/** A folder that is checked for changes as a whole. */
export interface SourceFolder {
  path: string;
  /** Relative to the folder. */
  transcripts: string[];
}

/** Memory files that are read together, since one may be the index of the others. */
export interface MemoryFolder {
  path: string;
  agent?: string;
  /** Relative to the folder. */
  files: string[];
  /** The folder has other files, whose memories must be left alone. */
  isPartial?: boolean;
  /** Asked only when there is something to store. A `doubt` is reported; undefined means an excluded project. */
  findOwner(): { project: Project | null; doubt?: string } | undefined;
  /** For a format other than Markdown. */
  parse?(files: MemoryFile[]): MemoryEntry[] | Promise<MemoryEntry[]>;
}

export interface MemoryFile {
  name: string;
  text: string;
}

export interface MemoryEntry {
  /** The name of its file, and where in it: lines count from 1, and `endLine` is the last. */
  file: string;
  line: number;
  endLine: number;
  content: string;
  category?: string;
  tags: string[];
}

/** The folders at which one project has been seen. */
export interface ProjectScope {
  folders: string[];
  /** Sessions that began in a subfolder belong to the project too. */
  withSubfolders: boolean;
}

/** Finds one agent's transcripts and memory files, and turns the transcripts into events. */
export interface AgentReader {
  home(env: Environment): string;
  /** With a scope, at least the folders that may hold that project's recent sessions, and quickly. */
  listFolders(env: Environment, scope?: ProjectScope): SourceFolder[];
  /** One file holds the sessions of all projects, so an excluded one must not hold up the others. */
  sharesFiles?: boolean;
  /** Where a file holds many sessions, their ids, for a purge to name it. None for a file that is not this agent's. */
  listSessions?(path: string): string[];
  /** The files that hold more of a transcript's session, such as its title or to-dos, relative to its folder. */
  listSideFiles?(path: string): string[];
  /** History in an older format, which the agent itself has to convert first. */
  findOldHistory?(env: Environment): { folder: string; reason: string; remedy: string } | undefined;
  listMemoryFolders?(app: App, scope?: ProjectScope): MemoryFolder[];
  /** The folder of `listFolders` that a transcript belongs to, where that is not simply the one it lies in. */
  folderOf?(path: string): string;
  /** Recognises a folder of its memory files that lies outside its home, as in a copy that the user named. */
  adoptMemoryFolder?(app: App, path: string): MemoryFolder | undefined;
  /** Whether a transcript holds only a subagent's part of a session. */
  isSubagentFile?(path: string): boolean;
  /** For a source that can change while its file's size and time do not. */
  stat?(path: string): { size: number; mtimeMs: number } | undefined;
  /** Whether a file that the user named is this agent's. `head` is its first few kilobytes. */
  recognises(path: string, head: string): boolean;
  /** The events after the cursor. Sending one twice is harmless, so a small file may simply be read whole. */
  read(path: string, cursor: Cursor, app: App): Iterable<TranscriptEvent>;
}

/** A reader with the name and label of its agent. */
export interface NamedReader extends AgentReader {
  agent: string;
  label: string;
}

export interface Skipped {
  file: string;
  line?: number;
  reason: string;
}

/** Counts of what was new. */
export interface IngestReport {
  sessions: number;
  messages: number;
  actions: number;
  memories: number;
  /** Memories whose entry in a file was edited or removed. */
  changedMemories: number;
  /** How many deleted worktrees and renamed folders joined their repository, where any did. */
  joined?: number;
  skipped: Skipped[];
}

export interface Sources {
  transcripts: Map<NamedReader, SourceFolder[]>;
  memories: MemoryFolder[];
  skipped: Skipped[];
}
