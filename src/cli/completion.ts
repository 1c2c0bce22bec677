// Completion scripts, made from the commands as they are registered.
import type { Command } from 'commander';
import { shellQuote } from '../core/text.ts';

interface Level {
  /** The subcommands that lead here. */
  path: string[];
  command: Command;
}

const levelsOf = (command: Command, path: string[] = []): Level[] => [
  { path, command },
  ...command.commands.flatMap((inner) => levelsOf(inner, [...path, inner.name()])),
];

const operandsOf = ({ commands, registeredArguments }: Command): string[] => [
  ...commands.map((inner) => inner.name()),
  ...(registeredArguments[0]?.argChoices ?? []),
];

/** `-o default` completes file names wherever nothing is offered. */
function bash(program: Command): string {
  const levels = levelsOf(program);
  const arm = (pattern: string, words: readonly string[]) => `    ${pattern}) words=${shellQuote(words.join(' '))} ;;`;
  const arms = levels.flatMap(({ path, command }) => {
    const name = path.map((word) => `/${word}`).join('');
    const options = command.options.filter(({ long }) => long);
    return [
      ...options
        .filter(({ required }) => required)
        .map(({ long, argChoices }) => arm(`"${name} ${long} "*`, argChoices ?? [])),
      arm(`"${name} "*" -"*`, [...options.map(({ long }) => long ?? ''), '--help']),
      arm(`"${name} "*`, operandsOf(command)),
    ];
  });
  const names = levels.slice(1).map(({ path }) => `/${path.join('/')}`);
  return `_gatehook() {
  local level='' words='' word current=\${COMP_WORDS[COMP_CWORD]}
  for word in "\${COMP_WORDS[@]:1:$COMP_CWORD-1}"; do
    case $level/$word in ${names.join('|')}) level=$level/$word ;; esac
  done
  case "$level \${COMP_WORDS[COMP_CWORD-1]} $current" in
${arms.join('\n')}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _gatehook gatehook`;
}

function fish(program: Command): string {
  const quote = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const lines = levelsOf(program).flatMap(({ path, command }) => {
    const within = path.map((word) => `__fish_seen_subcommand_from ${word}`);
    const operands = operandsOf(command);
    const when = (tests: string[]) =>
      `complete -c gatehook -n ${quote(tests.join('; and ') || '__fish_use_subcommand')}`;
    const wanted = when(path.length > 0 ? [...within, `not __fish_seen_subcommand_from ${operands.join(' ')}`] : []);
    return [
      ...operands.map((word) => {
        const description = command.commands.find((inner) => inner.name() === word)?.description();
        return `${wanted} -f -a ${word}${description ? ` -d ${quote(description)}` : ''}`;
      }),
      ...command.options.map((option) => {
        const value = option.argChoices ? ` -x -a ${quote(option.argChoices.join(' '))}` : option.required ? ' -r' : '';
        return `${when(within)} -l ${option.name()}${value} -d ${quote(option.description)}`;
      }),
    ];
  });
  return lines.join('\n');
}

export const COMPLETIONS = {
  bash,
  zsh: (program: Command) => `autoload -U +X bashcompinit && bashcompinit\n${bash(program)}`,
  fish,
};
