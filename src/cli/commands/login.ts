import type { Command } from 'commander';
import type { LoginOptions } from '../team.ts';

const team = () => import('../team.ts');

export function register(program: Command): void {
  program
    .command('login')
    .description("join a team: follow its policy, and ship this machine's audit log to it")
    .argument('<url>', "the team's server. The token is read from GATEHOOK_TOKEN, from stdin or at a prompt")
    .option('--no-keychain', 'keep the token in a private file, as on a machine that has no keychain')
    .option('--allow-http', 'let the token travel unencrypted to another machine')
    .action(async (url: string, options: LoginOptions) => (await team()).login(url, options));
  program
    .command('logout')
    .description('leave the team')
    .action(async () => (await team()).logout());
  program
    .command('sync')
    .description("pull the team's policy and ship the audit log now, as at the end of a CI job")
    .action(async () => (await team()).sync());
}
