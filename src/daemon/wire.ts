/**
 * The messages between the relay and Node, in shapes that bash can write and read with builtins.
 *
 *   request: AGENT \0 SCOPE \0 EVENT \0 CWD \0 the output of `export -p` \0 PAYLOAD \0
 *   reply:   any number of empty lines as signs of life, then =EXITCODE \n STDOUT \0 STDERR \0
 */
import type { HookCall, HookReply } from '../agents/protocol.ts';
import type { AgentName } from '../core/event.ts';
import { MOST_PAYLOAD_BYTES } from '../core/limits.ts';
import { parseExports } from './exports.ts';

const FIELDS = 6;

/** Takes a request chunk by chunk, and returns its fields once whole. An oversized payload is cut just past the limit. */
export function requestReader(): (chunk: Buffer) => Buffer[] | undefined {
  const fields: Buffer[] = [];
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer) => {
    if (size <= MOST_PAYLOAD_BYTES) parts.push(part);
    size += part.length;
  };
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
      keep(chunk.subarray(start, end));
      fields.push(Buffer.concat(parts));
      [parts, size, start] = [[], 0, end + 1];
    }
    keep(chunk.subarray(start));
    return fields.length >= FIELDS ? fields : undefined;
  };
}

export const formatRequest = (first: string): string => first + '\0'.repeat(FIELDS);

export function toHookCall([agent, scope, eventName, cwd, exports, payload]: Buffer[]): HookCall {
  return {
    agent: String(agent) as AgentName,
    scope: String(scope) || undefined,
    eventName: String(eventName) || undefined,
    cwd: String(cwd),
    env: parseExports(exports ?? Buffer.alloc(0)),
    payload: String(payload),
  };
}

export const formatReply = ({ exitCode, stdout, stderr }: HookReply): string =>
  `=${exitCode}\n${stdout}\0${stderr.replaceAll('\0', '')}\0`;

/** Writes a sign of life each second until `work` is done, so that the relay can tell slow from stuck. */
export async function withHeartbeat<T>(write: (text: string) => void, work: Promise<T>): Promise<T> {
  const timer = setInterval(() => write('\n'), 1000);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}
