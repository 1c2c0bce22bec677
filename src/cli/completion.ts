// Completion scripts, made from the commands as they are registered.
import type { Command } from 'commander';
import { shellQuote } from '../core/text.ts';

/** What can follow a command. */
interface Level {
  /** The subcommands that lead here. */
  path: string[];
  commands: Command[];
  operands: readonly string[];
  /** `values` is there for an option that takes one. */
  options: { long: string; description: string; values?: readonly string[] }[];
}

/** Values that are too costly to register as choices, by the words that they follow. */
type Values = Partial<Record<string, readonly string[]>>;

/** Leaves out what the help hides. */
export function levelsOf(command: Command, more: Values, path: string[] = []): Level[] {
  const help = command.createHelp();
  const commands = help.visibleCommands(command).filter((inner) => command.commands.includes(inner));
  const operands = command.registeredArguments[0]?.argChoices ?? more[path.join(' ')] ?? [];
  const options = help.visibleOptions(command).flatMap(({ long, description, required, argChoices }) => {
    const values = required ? (argChoices ?? more[[...path, long].join(' ')] ?? []) : undefined;
    return long ? { long, description, values } : [];
  });
  const below = commands.flatMap((inner) => levelsOf(inner, more, [...path, inner.name()]));
  return [{ path, commands, operands, options }, ...below];
}

const wordsOf = ({ commands, operands }: Level): string[] => [...commands.map((inner) => inner.name()), ...operands];

/** `-o default` completes file names wherever nothing is offered. Bash splits `--format=json` in three, and zsh does not. */
function bash(levels: Level[]): string {
  const arm = (pattern: string, words: readonly string[]) => `    ${pattern}) words=${shellQuote(words.join(' '))} ;;`;
  const arms = levels.flatMap((level) => {
    const name = level.path.map((word) => `/${word}`).join('');
    const flags = level.options.map(({ long }) => long);
    return [
      ...level.options.flatMap(({ long, values }) => (values ? arm(`"${name} ${long} "*`, values) : [])),
      arm(`"${name} "*" -"*`, flags),
      arm(`"${name} "*`, wordsOf(level)),
    ];
  });
  const names = levels.slice(1).map(({ path }) => `/${path.join('/')}`);
  return `_gatehook() {
  local level='' words='' kept='' word current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]}
  for word in "\${COMP_WORDS[@]:1:$COMP_CWORD-1}"; do
    case $level/$word in ${names.join('|')}) level=$level/$word ;; esac
  done
  case "$previous $current" in
    *' =') current='' ;;
    '= '*) previous=\${COMP_WORDS[COMP_CWORD-2]} ;;
    *' --'*=*) previous=\${current%%=*} kept=\${current%%=*}= current=\${current#*=} ;;
  esac
  case $current in *,*) kept=$kept\${current%,*}, current=\${current##*,} ;; esac
  case "$level $previous $current" in
${arms.join('\n')}
  esac
  COMPREPLY=($(compgen -P "$kept" -W "$words" -- "$current"))
}
complete -o default -F _gatehook gatehook`;
}

function fish(levels: Level[]): string {
  const quote = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const when = (tests: string[]) => `complete -c gatehook -n ${quote(tests.join('; and ') || '__fish_use_subcommand')}`;
  const lines = levels.flatMap((level) => {
    const { path, commands, operands, options } = level;
    const within = path.map((word) => `__fish_seen_subcommand_from ${word}`);
    const isOpen = `not __fish_seen_subcommand_from ${wordsOf(level).join(' ')}`;
    const wanted = when(path.length > 0 ? [...within, isOpen] : []);
    return [
      ...commands.map((inner) => `${wanted} -f -a ${inner.name()} -d ${quote(inner.description())}`),
      ...(operands.length > 0 ? [`${wanted} -f -a ${quote(operands.join(' '))}`] : []),
      ...options.map(({ long, description, values }) => {
        const value = values?.length ? ` -x -a ${quote(values.join(' '))}` : values ? ' -r' : '';
        return `${when(within)} -l ${long.slice(2)}${value} -d ${quote(description)}`;
      }),
    ];
  });
  return lines.join('\n');
}

export const COMPLETIONS = {
  bash,
  zsh: (levels: Level[]) => `autoload -U +X bashcompinit && bashcompinit\n${bash(levels)}`,
  fish,
};
