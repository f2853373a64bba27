import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, folderFromVariable, resolvePath } from '../../base/environment.ts';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'];

export const clineHome = (env: Environment): string =>
  resolvePath(env, env.variables.CLINE_DATA_DIR || join(folderFromVariable(env, 'CLINE_DIR', '.cline'), 'data'));

/** The extension has a folder in each editor that it is installed in, and the command-line client one of its own. */
export function listDataFolders(env: Environment): string[] {
  const settings = findEditorSettings(env);
  const editors = [...EDITORS.map((name) => join(settings, name)), join(env.userHome, '.vscode-server', 'data')];
  const extensions = editors.map((editor) => join(editor, 'User', 'globalStorage', 'saoudrizwan.claude-dev'));
  return [clineHome(env), ...extensions].filter((folder) => existsSync(folder));
}

function findEditorSettings(env: Environment): string {
  if (env.platform === 'darwin') return join(env.userHome, 'Library', 'Application Support');
  if (env.platform === 'win32') return folderFromVariable(env, 'APPDATA', join('AppData', 'Roaming'));
  return folderFromVariable(env, 'XDG_CONFIG_HOME', '.config');
}
