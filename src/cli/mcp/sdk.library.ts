// Bundled together, since the SDK's two entries test each other's classes and must share one copy of them.
export { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
export { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
export { z } from 'zod';
