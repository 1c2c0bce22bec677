import { type Command, Option } from 'commander';
import { formatOption } from '../terminal.ts';

export function register(program: Command): void {
  const modes = {
    stdin: new Option('--stdin', 'scan standard input'),
    staged: new Option('--staged', 'scan what the next commit adds'),
    redact: new Option('--redact <file>', 'print a file with its secrets hidden (- for standard input)'),
    extract: new Option('--extract <file>', "move a file's secrets to .env, leaving ${NAME} in their place"),
  };
  const command = program
    .command('secrets')
    .description('find secrets in files, or get past one without seeing it')
    .argument('[paths...]', 'files and folders (default: the current folder, without what git ignores)');
  for (const [name, option] of Object.entries(modes)) {
    command.addOption(option.conflicts(Object.keys(modes).filter((other) => other !== name)));
  }
  command.addOption(formatOption()).action(async (paths: string[]) => {
    const mode = Object.keys(modes).find((name) => command.getOptionValue(name) !== undefined);
    if (mode && paths.length > 0) command.error(`error: --${mode} takes no other paths`);
    const { runSecrets } = await import('../secrets.ts');
    await runSecrets(paths, command.opts());
  });
}
