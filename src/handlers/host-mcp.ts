import { Client, ProtocolErrorCode, SdkHttpError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import manifest from '../../package.json' with { type: 'json' };
import { hasCode } from '../core/errors.ts';
import { GATE_SECONDS } from '../core/limits.ts';
import type { McpServer } from '../policy/sections/handlers.ts';
import { mapValues, withVariables } from './job.ts';

export interface McpRequest {
  server: McpServer;
  tool: string;
  input: Record<string, unknown>;
}

/** The handler's own timeout ends this whole process. */
const PATIENT = { timeout: GATE_SECONDS.most * 1000 };

/** A process has one server. */
let connection: Promise<Client> | undefined;

async function open(
  { command = '', args = [], env, url, headers }: McpServer,
  mode: 'legacy' | 'auto',
): Promise<Client> {
  const filled = (text: string) => withVariables(text, (name) => process.env[name]);
  const transport = url
    ? new StreamableHTTPClientTransport(new URL(filled(url)), { requestInit: { headers: mapValues(headers, filled) } })
    : new StdioClientTransport({ command: filled(command), args: args.map(filled), env: mapValues(env, filled) });
  const client = new Client({ name: 'gatehook', version: manifest.version }, { versionNegotiation: { mode } });
  await client.connect(transport, PATIENT);
  client.onclose = () => (connection = undefined);
  return client;
}

const refusesVersion = (error: unknown) =>
  error instanceof SdkHttpError
    ? error.status === 400
    : hasCode(error, String(ProtocolErrorCode.UnsupportedProtocolVersion));

/**
 * Revision 2026-07-28 of the protocol dropped `initialize`, and a server may speak no other. Asking first would start
 * every local server twice, and wait on an older one that does not answer the question.
 */
const connect = (server: McpServer): Promise<Client> =>
  open(server, 'legacy').catch((error: unknown) => {
    if (!refusesVersion(error)) throw error;
    return open(server, 'auto');
  });

/** Resolves to the text that the tool returned. */
export async function callTool({ server, tool, input }: McpRequest, started: () => void): Promise<string> {
  started();
  try {
    const client = await (connection ??= connect(server));
    const { content, structuredContent, isError } = await client.callTool({ name: tool, arguments: input }, PATIENT);
    const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
    if (isError) throw new Error(text || 'the tool reported an error');
    return text || (JSON.stringify(structuredContent) ?? '');
  } catch (error) {
    // The server may have forgotten the session, so the next call starts afresh.
    if (server.url) connection = undefined;
    else await connection?.catch(() => (connection = undefined));
    throw error;
  }
}
