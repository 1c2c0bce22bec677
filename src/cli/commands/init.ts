import { Option, type Command } from 'commander';
import type { AgentName } from '../../core/event.ts';
import { EXIT } from '../exit-codes.ts';
import { agentOption, terminalDialogue } from '../setup-options.ts';

interface Flags {
  agent?: AgentName[];
  global?: boolean;
  shared?: boolean;
  git?: boolean;
  mcp: boolean;
  plugin?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export function register(program: Command): void {
  program
    .command('init')
    .description(
      'install the hooks, the MCP server and a skill for the agents on this machine, for you in this project',
    )
    .addOption(agentOption())
    .addOption(new Option('--global', 'for all your projects').conflicts('shared'))
    .option('--shared', 'for everyone in this project, in files that are meant to be committed')
    .option('--git', 'also add pre-commit and pre-push hooks to this repository')
    .option('--no-mcp', 'leave out the MCP server and the skill')
    .addOption(new Option('--plugin', 'only make the launchers that a plugin starts').hideHelp())
    .option('--dry-run', 'show what would change')
    .option('-y, --yes', 'go ahead without asking; turns no gate on')
    .action(async ({ agent: agents, global, shared, git, mcp, plugin, dryRun, yes }: Flags) => {
      const { setupAt } = await import('../../install/setup.ts');
      const setup = setupAt(process.cwd(), process.env);
      if (plugin) return (await import('../../install/command-launcher.ts')).installLaunchers(setup.locations);
      const { init } = await import('../../install/init.ts');
      const scope = global ? 'user' : shared ? 'shared' : 'project';
      const isDone = await init(setup, { agents, scope, git, mcp, dryRun, yes }, terminalDialogue());
      if (!isDone) process.exitCode = EXIT.failure;
    });
}
