import type { Command } from 'commander';
import { existingFolder, formatOption } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('inspect')
    .description("list what agents' hook, MCP and plugin files in a folder would run, and flag risks and mistakes")
    .argument('[dir]', 'a project, a plugin or your home folder', existingFolder, '.')
    .addOption(formatOption())
    .action(async (folder: string, { format }: { format: string }) =>
      (await import('../inspect.ts')).showInspection(folder, format),
    );
}
