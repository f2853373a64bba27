import { join, resolve } from 'node:path';

/** All that core knows of the process around it. It is read once, at the edge. */
export interface Environment {
  variables: Readonly<Record<string, string | undefined>>;
  /** AML_HOME came from a flag, so the shell around aml does not have it. */
  isHomeUnexported?: boolean;
  cwd: string;
  userHome: string;
  platform: NodeJS.Platform;
  /** Absolute paths of Node and of aml's script: how hooks, cron and agents start this same aml. */
  self: readonly [node: string, script: string];
  /** Milliseconds since 1970. */
  now(): number;
}

export interface Paths {
  home: string;
  db: string;
  /** False when `--db` names a store other than the home's own. */
  isDefaultDb: boolean;
  config: string;
  backups: string;
  log: string;
  models: string;
  userDictionary: string;
}

/** The folder in aml's home for the files of launches whose path must stay the same. */
export const LAUNCHES_FOLDER = 'launches';
/** Is set for an agent that runs as the writer, so that aml does not run under it. */
export const WRITER_VARIABLE = 'AML_WRITER';
/** The working folder of such an agent, in aml's home. No session from a folder of this name is read. */
export const WRITER_FOLDER = '.aml-writer';

/** An absolute path, with `~` expanded. */
export function resolvePath(env: Environment, path: string): string {
  return /^~([/\\]|$)/.test(path) ? join(env.userHome, path.slice(1)) : resolve(env.cwd, path);
}

/** The folder that an environment variable names, or else the given one under the user's home. */
export function folderFromVariable(env: Environment, variable: string, underHome: string): string {
  return resolvePath(env, env.variables[variable] || join(env.userHome, underHome));
}

export function findPaths(env: Environment, dbPath?: string): Paths {
  const home = folderFromVariable(env, 'AML_HOME', '.agent-memory');
  const defaultDb = join(home, 'aml.db');
  const db = dbPath ? resolvePath(env, dbPath) : defaultDb;
  return {
    home,
    db,
    isDefaultDb: db === defaultDb,
    config: join(home, 'config.toml'),
    backups: join(home, 'backups'),
    log: join(home, 'aml.log'),
    models: resolvePath(env, env.variables.AML_MODELS_DIR || join(home, 'models')),
    userDictionary: join(home, 'dict.txt'),
  };
}
