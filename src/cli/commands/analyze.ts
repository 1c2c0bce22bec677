import { Option, type Command } from 'commander';
import type { AnalyzeOptions } from '../analyze.ts';
import { formatOption } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('analyze')
    .description('report the findings in files and folders, or those that uncommitted changes introduced')
    .argument('[paths...]', 'files and folders, to get all their findings')
    .option('--file <file>', 'one more path; may be repeated', (file, files?: string[]) => [...(files ?? []), file])
    .option('--staged', "what the next commit introduces, read from git's index")
    .option('--base <ref>', 'what was introduced since HEAD left this commit')
    .addOption(
      new Option('--depth <depth>', 'deep also redoes the files that depend on the named ones')
        .choices(['standard', 'deep'])
        .default('deep'),
    )
    .addOption(
      new Option('--update-baseline', 'accept the present findings of the paths, or of the project').conflicts([
        'staged',
        'base',
      ]),
    )
    .addOption(formatOption('sarif'))
    .action(async (paths: string[], options: AnalyzeOptions & { file?: string[] }) => {
      const { runAnalyze } = await import('../analyze.ts');
      await runAnalyze([...paths, ...(options.file ?? [])], options);
    });
}
