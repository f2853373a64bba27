import { join } from 'node:path';
import type { Agent } from '../kit/agent.ts';
import { toMcpServer } from '../kit/self.ts';
import { clineHome, listDataFolders } from './folders.ts';
import { clineReader } from './reader.ts';

export const cline: Agent = {
  name: 'cline',
  label: 'Cline',
  reader: clineReader,
  homeVariable: 'CLINE_DIR',
  resume: (session) => ['--id', session],
  startsServersElsewhere: true,
  listEntries(installation) {
    const found = listDataFolders(installation.env);
    return (found.length > 0 ? found : [clineHome(installation.env)]).map((folder) => ({
      type: 'json',
      file: join(folder, 'settings', 'cline_mcp_settings.json'),
      at: ['mcpServers', 'aml'],
      value: toMcpServer(installation),
      keepsParent: true,
    }));
  },
};
