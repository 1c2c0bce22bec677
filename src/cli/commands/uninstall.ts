import { Option, type Command } from 'commander';
import type { AgentName } from '../../core/event.ts';
import { EXIT } from '../exit-codes.ts';
import { agentOption, terminalDialogue } from '../setup-options.ts';

interface Flags {
  agent?: AgentName[];
  project?: boolean;
  global?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export function register(program: Command): void {
  program
    .command('uninstall')
    .description("remove what init added, and nothing else, from this project's settings and from your own")
    .addOption(agentOption())
    .option('--project', "only from this project's")
    .addOption(new Option('--global', 'only from your own').conflicts('project'))
    .option('--dry-run', 'show what would change')
    .option('-y, --yes', 'go ahead without asking')
    .action(async ({ agent: agents, project, global, dryRun, yes }: Flags) => {
      const { setupAt } = await import('../../install/setup.ts');
      const { uninstall } = await import('../../install/uninstall.ts');
      const only = global ? 'user' : project ? 'project' : undefined;
      const isDone = await uninstall(
        setupAt(process.cwd(), process.env),
        { agents, only, dryRun, yes },
        terminalDialogue(),
      );
      if (!isDone) process.exitCode = EXIT.failure;
    });
}
