import { InvalidArgumentError, Option, type Command } from 'commander';
import { AGENT_NAMES } from '../../core/event.ts';
import { DOMAIN } from '../../policy/sections/sandbox.ts';
import type { SandboxOptions } from '../sandbox.ts';

function addDomain(domain: string, others: string[] = []): string[] {
  if (!DOMAIN.test(domain))
    throw new InvalidArgumentError('Write it like example.com, *.example.com or localhost:5432.');
  return [...others, domain];
}

export function register(program: Command): void {
  program
    .command('sandbox')
    .description("run an agent, or any command, in the operating system's sandbox")
    .argument('<command...>')
    .option('--worktree', 'run it in a fresh git worktree')
    .option('--domain <host>', 'one more host that it may reach; may be repeated', addDomain)
    .addOption(
      new Option('--agent <name>', 'the agent that the command starts, if its name does not say').choices(AGENT_NAMES),
    )
    .passThroughOptions()
    .action(async (command: string[], options: SandboxOptions) =>
      (await import('../sandbox.ts')).sandbox(command, options),
    );
}
