// The helper process that runs a check or talks to an MCP server. See hosts.ts.
import { createInterface } from 'node:readline';
import { messageOf } from '../core/errors.ts';
import type { CheckRequest } from './host-check.ts';
import type { McpRequest } from './host-mcp.ts';
import { REPLY_MARK, type HostReply } from './host-wire.ts';

const services = {
  check: async (request: CheckRequest, started: () => void) =>
    (await import('./host-check.ts')).runCheck(request, started),
  mcp: async (request: McpRequest, started: () => void) => (await import('./host-mcp.ts')).callTool(request, started),
};

export type Services = typeof services;

const write = process.stdout.write.bind(process.stdout);
const send = (reply: HostReply) => new Promise((resolve) => write(`${REPLY_MARK}${JSON.stringify(reply)}\n`, resolve));

async function answer(line: string): Promise<void> {
  const { id, service, request } = JSON.parse(line) as { id: number; service: keyof Services; request: never };
  try {
    await send({ id, result: await services[service](request, () => void send({ id, started: true })) });
  } catch (error) {
    await send({ id, error: `failed: ${messageOf(error)}` });
  }
}

async function serve(): Promise<never> {
  // A promise that never settles must run out of time, not end the process as if all were done.
  setInterval(() => {}, 60_000);
  let answers: Promise<unknown> = Promise.resolve();
  for await (const line of createInterface({ input: process.stdin }))
    answers = Promise.all([answers, answer(line)]).then(() => {});
  await answers;
  process.exit();
}

void serve();
