import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

/** The official client, connected to `sluice mcp`. `call` gives a tool's JSON, with `isError` beside its keys. */
export async function connectAgent(cli, folder, ...flags) {
  const client = new Client({ name: 'test-agent', version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [cli, '-C', folder, 'mcp', ...flags],
      env: process.env,
    }),
  );
  return {
    client,
    async call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return { ...JSON.parse(content[0].text), ...(isError && { isError }) };
    },
  };
}
