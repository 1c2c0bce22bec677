import { Option, type Command } from 'commander';
import type { ImportOptions } from '../import.ts';

export function register(program: Command): void {
  program
    .command('import')
    .description("move Claude Code's hooks into the policy, so that they run on every agent")
    .option('--local', 'also move those in .claude/settings.local.json')
    .addOption(
      new Option('--global', 'move your own, from ~/.claude/settings.json to your own policy').conflicts('local'),
    )
    .option('--dry-run', 'show what would change')
    .option('-y, --yes', 'go ahead without asking')
    .action(async (options: ImportOptions) => (await import('../import.ts')).importHooks(options));
}
