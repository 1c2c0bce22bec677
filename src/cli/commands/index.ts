import { readFileSync, writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { backgroundAnalyzer } from '../../analysis/background.ts';
import { analysisSettings, indexFolder } from '../../analysis/settings.ts';
import { hasCode, messageOf, UserError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { showProgress } from '../progress.ts';
import { currentSetting } from '../setting.ts';
import { print } from '../terminal.ts';

interface Options {
  import?: string;
  export?: string;
  restore?: boolean;
  upload?: boolean;
  branch?: string;
}

function withFile<T>(verb: 'read' | 'write', file: string, use: (file: string) => T): T {
  try {
    return use(file);
  } catch (cause) {
    const why = hasCode(cause, 'ENOENT') ? `there is no such ${verb === 'read' ? 'file' : 'folder'}` : messageOf(cause);
    throw new UserError(`cannot ${verb} ${file}: ${why}.`, { cause });
  }
}

export function register(program: Command): void {
  program
    .command('index')
    .description("bring the project's analysis index up to date")
    .option('--import <file>', 'start from an index that was exported elsewhere, such as in CI')
    .option('--export <file>', 'also write the index to a file')
    .option('--restore', "start from the index that the team's server has")
    .option('--upload', "also send the index to the team's server, as CI does")
    .option('--branch <name>', 'the branch to restore or upload (default: the current one)')
    .action(async (options: Options) => {
      const { policy, project, locations } = await currentSetting();
      const settings = analysisSettings(policy);
      const usesTeam = options.restore || options.upload;
      const team = usesTeam && (await (await import('../team.ts')).teamIndexes(project.root, options.branch));
      const analyzer = backgroundAnalyzer({ root: project.root, folder: indexFolder(locations, project.root) });
      try {
        if (options.import !== undefined) {
          const count = await analyzer.importIndex(
            settings,
            withFile('read', options.import, (file) => readFileSync(file)),
          );
          print(`Imported the index of ${plural(count, 'file')}.`);
        }
        if (team && options.restore) await team.restore((data) => analyzer.importIndex(settings, data));
        const { total } = await analyzer.index(settings, showProgress);
        print(`Indexed ${plural(total, 'file')}.`);
        if (options.export !== undefined) {
          const data = await analyzer.exportIndex(settings);
          withFile('write', options.export, (file) => writeFileSync(file, data));
          print(`Wrote ${options.export}.`);
        }
        if (team && options.upload) await team.upload(await analyzer.exportIndex(settings));
      } finally {
        await analyzer.close();
      }
    });
}
