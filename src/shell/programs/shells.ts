import { shellOptionNames } from '../bash/builtins.ts';
import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { EMPTY } from '../values.ts';

async function shell(call: Call): Promise<void> {
  const args = [...call.args];
  const options: string[] = [];
  let letters = '';
  while (/^[-+]/.test(args[0] ?? '')) {
    const word = args.shift() ?? '';
    if (word === '--' || word === '-') break;
    if (word === '--version' || word === '--help') return;
    if (word === '--command') letters += 'c';
    if (/^-\w/.test(word)) letters += word;
    const value = /^[-+]\w*[oO]$|^--(?:rcfile|init-file)$/.test(word) ? args.shift() : undefined;
    if (value !== undefined && word.startsWith('-')) options.push(value);
  }
  if (letters.includes('n')) return;
  options.push(...shellOptionNames(letters));
  const [first, ...rest] = args;
  if (letters.includes('c'))
    await call.shell(first ?? '', { options, parameters: rest.length > 0 ? rest : [call.name] });
  else if (first !== undefined && !letters.includes('s')) await call.shellFile(first, rest, { options });
  else await call.shell(call.stdin, { options, parameters: [call.name, ...args], stdin: EMPTY });
}

export const programs: Program[] = [
  { names: ['sh', 'bash', 'zsh', 'dash', 'ksh', 'mksh', 'ash', 'fish', 'csh', 'tcsh'], run: shell },
];
