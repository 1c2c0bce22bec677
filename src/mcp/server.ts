import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf } from '../core/errors.ts';
import type { Guide } from '../guide/guide.ts';
import { type Input, isRequired, type Parameter, toolEntries, type ToolName } from '../guide/tools.ts';

const INSTRUCTIONS =
  "Answers questions about this project's code from an index that follows every edit. Prefer it to grep and to reading whole files when you need a symbol's source, uses, callers or subtypes.";

function schemaOf(parameter: Parameter): z.ZodType {
  const schema =
    parameter.type === 'choice'
      ? z.enum(parameter.choices)
      : parameter.type === 'number'
        ? z.int().min(1).max(parameter.most)
        : { text: z.string(), texts: z.array(z.string()), flag: z.boolean() }[parameter.type];
  const described = parameter.description ? schema.describe(parameter.description) : schema;
  return isRequired(parameter) ? described : described.optional();
}

function createServer(guide: Guide | undefined): McpServer {
  const about = { name: 'gatehook', version: manifest.version };
  if (!guide) return new McpServer(about);
  const server = new McpServer(about, { instructions: INSTRUCTIONS });
  for (const [name, { description, parameters }] of toolEntries) {
    const inputSchema = z.strictObject(
      Object.fromEntries(Object.entries(parameters).map(([key, each]) => [key, schemaOf(each)])),
    );
    const annotations = { readOnlyHint: true, openWorldHint: name === 'check_dependency' };
    server.registerTool(name, { description, inputSchema, annotations }, async (input) => {
      try {
        const { text } = await guide.ask(name, input as Input<ToolName>);
        return { content: [{ type: 'text', text }] };
      } catch (error) {
        return { content: [{ type: 'text', text: guide.redact(`gatehook: ${messageOf(error)}`) }], isError: true };
      } finally {
        guide.index.warmSoon();
      }
    });
  }
  return server;
}

/** Serves until the agent closes standard input. Without a guide it offers no tools. */
export function serve(guide: Guide | undefined): void {
  serveStdio(() => createServer(guide));
  process.stdin.once('end', () => void guide?.close());
}
