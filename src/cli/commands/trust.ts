import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('trust')
    .description("review and accept what this project's policy loosens, runs or sends, and pin its agents' hooks")
    .option('-y, --yes', 'accept without asking')
    .option('--revoke', 'withdraw all trust in this repository')
    .action(async (options: { yes?: boolean; revoke?: boolean }) => (await import('../trust.ts')).trust(options));
}
