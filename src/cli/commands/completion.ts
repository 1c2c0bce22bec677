import { Argument, type Command } from 'commander';
import { allRules } from '../../engine/rule-catalogue.ts';
import { COMPLETIONS, levelsOf } from '../completion.ts';
import { print } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('completion')
    .description('print a completion script for your shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(COMPLETIONS)))
    .addHelpText(
      'after',
      `
Add one line to your shell's start-up file:
  bash   eval "$(gatehook completion bash)"
  zsh    eval "$(gatehook completion zsh)"      (after compinit)
  fish   gatehook completion fish | source`,
    )
    .action(async (shell: keyof typeof COMPLETIONS) => {
      const ids = (await allRules()).map(({ id }) => id);
      print(COMPLETIONS[shell](levelsOf(program, { rules: ids, 'log --rule': ids })));
    });
}
