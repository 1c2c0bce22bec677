import { Option, type Command } from 'commander';
import type { ServeOptions } from '../serve.ts';
import { portNumber } from '../serving.ts';
import { positiveInteger } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('serve')
    .description("run the team's server: central policy, audit trail, approvals and dashboard")
    .option('--port <n>', 'the port; 0 for any that is free', portNumber, 7417)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(new Option('--database <url>', 'a postgres:// URL, or an SQLite file').env('GATEHOOK_DATABASE'))
    .option('--keep-days <n>', 'remove events older than this (default: keep them all)', positiveInteger)
    .option('--rate-limit <n>', 'requests a second for each token', positiveInteger, 100)
    .option('--new-admin-token <name>', "print a new admin's token and exit, for when all are lost")
    .action(async (options: ServeOptions) => (await import('../serve.ts')).serve(options));
}
