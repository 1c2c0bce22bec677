import { Option, type Command } from 'commander';
import type { AgentName } from '../../core/event.ts';
import { EXIT } from '../exit-codes.ts';
import { agentOption, terminalDialogue } from '../setup-options.ts';

interface Flags {
  agent?: AgentName[];
  global?: boolean;
  shared?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export function register(program: Command): void {
  program
    .command('init')
    .description('install the hooks for the agents on this machine, for you in this project')
    .addOption(agentOption())
    .addOption(new Option('--global', 'for all your projects').conflicts('shared'))
    .option('--shared', 'for everyone in this project, in files that are meant to be committed')
    .option('--dry-run', 'show what would change')
    .option('-y, --yes', 'go ahead without asking; turns no gate on')
    .action(async ({ agent: agents, global, shared, dryRun, yes }: Flags) => {
      const { setupAt } = await import('../../install/setup.ts');
      const { init } = await import('../../install/init.ts');
      const scope = global ? 'user' : shared ? 'shared' : 'project';
      const isDone = await init(
        setupAt(process.cwd(), process.env),
        { agents, scope, dryRun, yes },
        terminalDialogue(),
      );
      if (!isDone) process.exitCode = EXIT.failure;
    });
}
