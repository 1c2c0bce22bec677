import { valueAt } from '../../agents/settings/settings.ts';
import { isRecord } from '../../core/text.ts';
import { askHost } from '../hosts.ts';
import { mapValues, type Job, type Means } from '../job.ts';
import { readOutput, type Said } from '../reply.ts';

const FIELD = /\$\{([\w.]+)\}/g;

/** Puts the payload's fields in the place of `${tool_input.file_path}` and its like. */
function filledIn(value: unknown, payload: Job['payload']): unknown {
  if (Array.isArray(value)) return value.map((item) => filledIn(item, payload));
  if (isRecord(value)) return mapValues(value, (item) => filledIn(item, payload));
  if (typeof value !== 'string') return value;
  return value.replace(FIELD, (_match, path: string) => {
    const field = valueAt(payload, ...path.split('.')) ?? '';
    return typeof field === 'string' ? field : JSON.stringify(field);
  });
}

export async function run(job: Job, means: Means): Promise<Said> {
  const { server: name = '', tool = '', input = {}, event } = job.handler;
  const server = Object.hasOwn(job.settings.mcpServers, name) ? job.settings.mcpServers[name] : undefined;
  if (!server) return { failure: `names the server "${name}", which is not in \`handlers.mcpServers\`` };
  const request = { server, tool, input: filledIn(input, job.payload) as Record<string, unknown> };
  return readOutput(await askHost('mcp', request, { ...job, key: JSON.stringify(server) }, means), event);
}
