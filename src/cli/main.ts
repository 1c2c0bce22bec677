import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { hasCode, isMendable, UsageError } from '../core/errors.ts';
import { EXIT } from './exit-codes.ts';
import { printError, warn } from './terminal.ts';

/** A command sets `process.exitCode` for findings, and throws a `UserError` for a failure. */
const commands = import.meta.glob<(program: Command) => void>('./commands/*.ts', { eager: true, import: 'register' });

export function createProgram(): Command {
  const program = new Command('gatehook')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see how it is used.')
    .configureOutput({ writeErr: (text) => printError(text.replace(/\n$/, '')) })
    .exitOverride();
  for (const register of Object.values(commands)) register(program);
  return program;
}

export async function main(argv: string[]): Promise<void> {
  // A pager or `head` that has seen enough is no failure.
  process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? undefined : EXIT.failure));
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.clean : EXIT.usage;
      return;
    }
    warn(isMendable(error) ? error.message : inspect(error));
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failure;
  }
}
