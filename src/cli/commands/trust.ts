import type { Command } from 'commander';
import { UserError } from '../../core/errors.ts';
import { loadPolicy, projectPolicyPath } from '../../engine/load-policy.ts';
import { Trust } from '../../policy/trust.ts';
import { locate } from '../../state/locations.ts';
import { findProject } from '../../workspace/project.ts';
import { confirm, print } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('trust')
    .description("review and accept the parts of this project's policy that loosen a rule or run a command")
    .option('--yes', 'accept without asking')
    .option('--revoke', 'withdraw all trust in this repository')
    .action(async ({ yes, revoke }: { yes?: boolean; revoke?: boolean }) => {
      const locations = locate(process.env);
      const project = findProject(process.cwd());
      if (revoke) {
        new Trust(project, locations).revoke();
        return print("This repository's policy may now only tighten.");
      }
      const { written, waiting, problems } = await loadPolicy(project, locations);
      if (problems.length > 0) throw new UserError(problems.join('\n'));
      if (waiting.length === 0) return print('Nothing in this project is waiting for trust.');

      const { stringify } = await import('yaml');
      print(`These parts of ${projectPolicyPath(project)} loosen a rule, run a command or send data:\n`);
      print(stringify(Object.fromEntries(waiting.map((name) => [name, written[name]]))));
      if (!yes && !(await confirm('Trust them?'))) return print('Nothing changed.');
      // What was shown is what is trusted, even if the file has changed since.
      new Trust(project, locations).grant(written, waiting);
      print('Trusted, in every worktree of this repository, until they change.');
    });
}
