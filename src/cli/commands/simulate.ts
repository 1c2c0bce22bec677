import { Option, type Command } from 'commander';
import { AGENT_NAMES } from '../../core/event.ts';
import type { SimulateOptions } from '../simulate.ts';
import { formatOption } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('simulate')
    .description('fire a made-up or logged event, and show what each check and handler answers. Handlers really run')
    .argument('[event]', "Claude Code's name for it; by default PreToolUse")
    .option('--command <command>', 'the call runs this command')
    .option('--file <path>', 'the call writes this file')
    .option('--content <text>', 'what it writes; by default what the file holds')
    .option('--tool <name>', "Claude Code's name for another tool")
    .option('--input <json>', "the tool's input")
    .option('--prompt <text>', 'the prompt that is sent')
    .option('--set <field=value...>', 'other fields of the payload')
    .addOption(
      new Option('--payload <file>', "an agent's own payload, or - for stdin").conflicts([
        'id',
        'command',
        'file',
        'tool',
        'prompt',
      ]),
    )
    .addOption(new Option('--agent <agent>', 'whose payload it is').choices(AGENT_NAMES).default('claude'))
    .addOption(
      new Option('--id <id>', 'the start of an id from `gatehook log --format json`, or "last"').conflicts([
        'command',
        'file',
        'tool',
        'prompt',
      ]),
    )
    .option('--gates', "also run the project's gates")
    .addOption(formatOption())
    .action(async (event: string | undefined, options: SimulateOptions) =>
      (await import('../simulate.ts')).simulate(event, options),
    );
}
