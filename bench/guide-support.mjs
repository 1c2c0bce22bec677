// An MCP client on the built server, as an agent would have it.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BIN, withHome } from './support.mjs';

/** `use` gets `ask` for one call, and `askAll` for every page of an answer. The project is only read. */
export const withServer = (project, use) =>
  withHome(async ({ env }) => {
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: project, env }),
    );
    async function ask(name, input) {
      const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 600_000 });
      if (isError) throw new Error(`${name} ${JSON.stringify(input)}: ${content[0].text}`);
      return content[0].text;
    }
    async function askAll(name, input) {
      const pages = [await ask(name, input)];
      const count = Number(/^\[page 1 of (\d+)\]$/m.exec(pages[0])?.[1] ?? 1);
      for (let page = 2; page <= count; page++) pages.push(await ask(name, { ...input, page }));
      return pages;
    }
    try {
      return await use({ ask, askAll, env });
    } finally {
      await client.close();
    }
  });

/** The same items for the same seed. */
export function sample(items, count, seed) {
  let state = seed;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0);
  return items
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .slice(0, count)
    .map(({ item }) => item);
}
