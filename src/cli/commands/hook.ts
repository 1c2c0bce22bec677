import { Argument, type Command } from 'commander';
import { AGENT_NAMES } from '../../core/event.ts';

/** Here for the help and for usage errors. A well-formed call is answered in `gatehook.entry.ts`. */
export function register(program: Command): void {
  program
    .command('hook')
    .description('answer one hook event from stdin, in process')
    .addArgument(new Argument('<agent>').choices(AGENT_NAMES))
    .action((_agent, _options, command: Command) => command.help({ error: true }));
}
