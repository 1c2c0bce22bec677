import { basename } from 'node:path';
import { words } from '../../core/text.ts';
import type { Call } from '../call.ts';
import { Options } from '../options.ts';
import { safeRegex } from '../patterns.ts';
import type { Program } from '../program.ts';
import { asksForHelp } from '../subcommands.ts';
import { isKnown } from '../values.ts';

/** Names that many unrelated processes share, or that belong to the person's own session. */
const SHARED_NAMES = words(`node nodejs npm npx pnpm yarn bun deno python python2 python3 ruby perl php java dotnet go
  cargo sh bash zsh fish pwsh powershell cmd ssh sshd ssh-agent tmux screen git code cursor vim nvim emacs idea electron
  terminal iterm2 gnome-terminal windowsterminal claude codex gemini copilot gatehook chrome chromium firefox safari
  msedge docker dockerd containerd postgres mysqld mariadbd mongod redis-server nginx systemd init launchd xorg
  gnome-shell windowserver finder explorer`);

/** Words that stand in the command lines of many programs. */
const SHARED_WORDS = words('server dev test run start watch main app index worker node_modules /usr/bin /home .js .py');

const SIGNAL = /^-(?:\d+|(?:SIG)?[A-Z]{3,6}\d?|sig[a-z]+|kill|term|hup|int)$/;

/** Whether a name or a pattern would pick processes that have nothing to do with the task. */
export function isBroad(pattern: string): boolean {
  if (!isKnown(pattern)) return false;
  const name = pattern
    .toLowerCase()
    .replace(/\.exe$|(?<=^python\d)\.\d+$|^google[ -]|^\/usr\/(?:local\/)?bin\/|^visual studio | helper.*/, '')
    .trim();
  const regex = safeRegex(name.replace(/^\*/, '.*').replaceAll('\\|', '|'));
  return SHARED_WORDS.includes(name) || SHARED_NAMES.some((shared) => regex?.test(shared));
}

export function refuseKill(call: Call, which: string): void {
  if (call.remote?.throwaway) return;
  call.hazard(
    'broad-kill',
    `\`${call.summary}\` would end ${which}, which may include the person's editor, other agents and their servers.`,
    'Find the one process (`lsof -ti :PORT`, `pgrep -fl PATTERN`) and `kill` it by its id.',
  );
}

const matching = (pattern: string) => `every process that matches "${pattern}"`;

/** What pkill, pgrep, killall or pidof picks, if that is broad. */
function broadSelection(args: readonly string[]): string | undefined {
  const values = '-u -U -g -G -P -s -t -F -d --signal --euid --uid --user --parent --pgroup --session --pidfile';
  const options = new Options(
    args.filter((arg) => !SIGNAL.test(arg)),
    { values },
  );
  if (options.has('-P', '--parent', '-F', '--pidfile', '-g', '--pgroup')) return undefined;
  if (options.has('--inverse')) return 'every process but those named';
  if (options.operands.length === 0)
    return options.has('-u', '-U', '--user', '-t') ? 'every process of a user' : undefined;
  const pattern = options.operands.find(isBroad);
  return pattern === undefined ? undefined : matching(pattern);
}

/** The patterns by which one stage of a pipeline narrows a list of processes. */
function narrowing([name = '', ...args]: readonly string[]): string[] {
  if (/^[gm]?awk$/.test(name))
    return [...args.join(' ').matchAll(/(?<![!~] ?)\/([^/]+)\/|(?:~ ?\/|== ?")([^/"]+)/g)].map(
      (match) => match[1] ?? match[2] ?? '',
    );
  if (name === 'ps')
    return new Options(args, { values: '-C -p -s --pid --ppid -o -u' }).values('-C', '-p', '-s', '--pid', '--ppid');
  if (!/^(?:[ef]?grep|rg)$/.test(name)) return [];
  const options = new Options(args, { values: '-e -m' });
  return options.has('-v', '--invert-match') ? [] : [options.value('-e') ?? options.operands[0] ?? ''];
}

/** What a list of process ids covers, going by the programs that it came through. */
function broadSource(call: Call, word: string): string | undefined {
  const stages = call.originsOf(word).flatMap((origin) => (origin.kind === 'output' ? [origin.argv] : []));
  const patterns = stages.flatMap(narrowing);
  if (!patterns.every(isBroad)) return undefined;
  for (const [name = '', ...args] of stages) {
    if (/^(?:pgrep|pidof)$/.test(basename(name))) return broadSelection(args);
    const listsMany = name === 'lsof' && args.every((arg) => /^-[a-zA-Z]+$|^[a-z]+$/.test(arg));
    if (name === 'ps' || listsMany) return patterns[0] === undefined ? 'every process listed' : matching(patterns[0]);
  }
  return undefined;
}

const onlyProbes = (args: readonly string[]): boolean => /^(?:-0|-s 0|--signal[ =]0)(?: |$)/.test(args.join(' '));

function kill(call: Call): void {
  const [first = ''] = call.args;
  if (onlyProbes(call.args) || /^-[lL]$|^--list/.test(first)) return;
  const targets = call.args.slice(/^(?:-s|-n|--signal)$/.test(first) ? 2 : first.startsWith('-') ? 1 : 0);
  if (targets.includes('-1')) return refuseKill(call, 'every process of this user');
  if (targets.includes('1') && !call.remote)
    return refuseKill(call, 'the first process, and with it the whole session');
  if (call.originsOf(targets.join('')).some((origin) => origin.kind === 'variable' && origin.name === 'PPID'))
    return refuseKill(call, 'the process that started this shell');
  const which = targets.map((word) => broadSource(call, word)).find(Boolean);
  if (which) refuseKill(call, which);
}

function killByName(call: Call): void {
  const which = onlyProbes(call.args) || asksForHelp(call) ? undefined : broadSelection(call.args);
  if (which) refuseKill(call, which);
}

function taskkill(call: Call): void {
  const name = /(?:[/-]im |imagename eq )(\S+)/i.exec(call.args.join(' '))?.[1];
  if (name !== undefined && isBroad(name)) refuseKill(call, matching(name));
}

export const programs: Program[] = [
  { names: ['kill'], run: kill },
  { names: ['pkill', 'killall', 'fkill', 'fkill-cli'], run: killByName },
  { names: ['killall5'], run: (call) => refuseKill(call, 'every process') },
  { names: ['taskkill'], run: taskkill },
  { names: ['pgrep', 'pidof', 'tasklist'], run() {} },
];
