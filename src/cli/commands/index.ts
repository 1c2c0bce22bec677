import { readFileSync, writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { backgroundAnalyzer } from '../../analysis/background.ts';
import { analysisSettings, indexFolder } from '../../analysis/settings.ts';
import { plural } from '../../core/text.ts';
import { showProgress } from '../progress.ts';
import { currentSetting } from '../setting.ts';
import { print } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('index')
    .description("bring the project's analysis index up to date")
    .option('--import <file>', 'start from an index that was exported elsewhere, such as in CI')
    .option('--export <file>', 'also write the index to a file')
    .action(async (options: { import?: string; export?: string }) => {
      const { policy, project, locations } = await currentSetting();
      const settings = analysisSettings(policy);
      const analyzer = backgroundAnalyzer({ root: project.root, folder: indexFolder(locations, project.root) });
      try {
        if (options.import !== undefined) {
          const count = await analyzer.importIndex(settings, readFileSync(options.import));
          print(`Imported the index of ${plural(count, 'file')}.`);
        }
        const { total } = await analyzer.index(settings, showProgress);
        print(`Indexed ${plural(total, 'file')}.`);
        if (options.export !== undefined) {
          writeFileSync(options.export, await analyzer.exportIndex(settings));
          print(`Wrote ${options.export}.`);
        }
      } finally {
        await analyzer.close();
      }
    });
}
