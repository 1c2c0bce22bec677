import type { Command } from 'commander';
import { formatOption, positiveInteger } from '../terminal.ts';
import type { UndoOptions } from '../undo.ts';

export function register(program: Command): void {
  program
    .command('undo')
    .description('put back the files that a call changed')
    .argument('[id]', 'the checkpoint before that call; by default, of the last call that changed files')
    .option('--list', 'list the checkpoints, and the call that followed each')
    .option('--limit <n>', 'how many to list', positiveInteger, 30)
    .option('--path <path>', 'only this file or folder; may be repeated', (path, all?: string[]) => [
      ...(all ?? []),
      path,
    ])
    .option('--all', 'also take back whatever changed after the call')
    .option('-y, --yes', 'go ahead without asking')
    .addOption(formatOption())
    .action(async (id: string | undefined, options: UndoOptions) => (await import('../undo.ts')).undo(id, options));
}
