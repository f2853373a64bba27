import { join } from 'node:path';
import type { Agent } from '../kit/agent.ts';
import { toMcpServer } from '../kit/self.ts';
import { cursorReader } from './reader.ts';

export const cursor: Agent = {
  name: 'cursor',
  label: 'Cursor',
  reader: cursorReader,
  ownsHookInput: (input) => 'workspace_roots' in input,
  startsServersElsewhere: true,
  afterInstall: 'Restart Cursor, and check under Settings > MCP that aml is switched on.',
  listEntries(installation) {
    const file = join(installation.env.userHome, '.cursor', 'mcp.json');
    // Cursor starts a server of the user's in their home, and fills this name in.
    const value = toMcpServer(installation, ['--project', `\${workspaceFolder}`]);
    return [{ type: 'json', file, at: ['mcpServers', 'aml'], value, keepsParent: true }];
  },
};
