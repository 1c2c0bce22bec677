import { type Command, Option } from 'commander';

export function register(program: Command): void {
  program
    .command('gate')
    .description('refuse what adds a secret, or a finding at or above `analysis.blockAt`: by default, the next commit')
    .addOption(new Option('--push', "the commits that git names on a pre-push hook's input").conflicts('base'))
    .option('--base <ref>', 'what was introduced since HEAD left this commit')
    .action(async (options: { push?: boolean; base?: string }) => (await import('../gate.ts')).runGate(options));
}
