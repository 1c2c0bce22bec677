import { InvalidArgumentError, Option } from 'commander';
import { AGENT_NAMES, type AgentName } from '../core/event.ts';
import type { Dialogue } from '../install/dialogue.ts';
import { confirm, print, warn } from './terminal.ts';

function parseAgents(list: string, earlier: AgentName[] | undefined): AgentName[] {
  const agents = list.split(',').map((written) => {
    const agent = AGENT_NAMES.find((name) => name === written.trim().toLowerCase());
    if (!agent) throw new InvalidArgumentError(`Choose from ${AGENT_NAMES.join(', ')}.`);
    return agent;
  });
  return [...new Set([...(earlier ?? []), ...agents])];
}

export const agentOption = (): Option =>
  new Option('--agent <names>', 'one or more, with commas between').choices(AGENT_NAMES).argParser(parseAgents);

export const terminalDialogue = (): Dialogue => ({
  print,
  warn,
  confirm,
  isInteractive: process.stdin.isTTY,
});
