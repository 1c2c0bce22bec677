import { posix } from 'node:path';
import { words } from '../../core/text.ts';
import { testArguments } from '../bash/conditions.ts';
import { changeFolder, type Call } from '../call.ts';
import { formatPrintf, unescape } from '../printf.ts';
import type { Program } from '../program.ts';
import { asLines, FRESH, isDefinite, UNKNOWN } from '../values.ts';

/** A program that prints one line for each value, and succeeds. */
function printing(names: string[], lines: (call: Call) => readonly string[]): Program {
  return {
    names,
    run(call) {
      call.print(asLines(lines(call)));
      call.ok = true;
    },
  };
}

function echo(call: Call): void {
  const start = call.args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = call.args.slice(0, start < 0 ? undefined : start).join('');
  const text = start < 0 ? '' : call.args.slice(start).join(' ');
  call.print((flags.includes('e') ? unescape(text) : text) + (flags.includes('n') ? '' : '\n'));
  call.ok = true;
}

function basename(call: Call): string[] {
  const options = call.options({ values: '-s --suffix' });
  const many = options.has('-a', '-s', '--suffix');
  const suffix = many ? options.value('-s', '--suffix') : options.operands[1];
  return options.operands.slice(0, many ? undefined : 1).map((path) => posix.basename(path, suffix));
}

function mktemp(call: Call): string[] {
  const options = call.options({ values: '-p --suffix' });
  const [template] = options.operands;
  const isTemporary = template === undefined || options.has('-t', '--tmpdir');
  const folder = options.value('-p', '--tmpdir') || (isTemporary ? call.env('TMPDIR') || '/tmp' : undefined);
  const name =
    (template ?? 'tmp.').replace(/X{3,}|$/, `${FRESH}${call.simulation.next()}`) + (options.value('--suffix') ?? '');
  const path = folder === undefined ? name : `${isDefinite(folder) ? folder : '/tmp'}/${name}`;
  if (options.has('-u', '--dry-run')) return [path];
  if (options.has('-d', '--directory')) call.files.makeFolder(path);
  else call.files.write(path, 'replace', '');
  return [path];
}

function seq({ args }: Call): string[] {
  const numbers = args.map(Number);
  const [first = 1, step = 1] = numbers.slice(0, -1);
  const length = Math.floor(((numbers.at(-1) ?? NaN) - first) / step) + 1;
  if (!numbers.every(Number.isInteger) || !(length <= 200)) return [FRESH];
  return Array.from({ length }, (_, index) => String(first + index * step));
}

function readlink(call: Call): string[] {
  const options = call.options();
  if (options.has('--relative-to', '--relative-base')) return [UNKNOWN];
  const resolves = call.name === 'realpath' || options.has('-f', '-e', '-m', '--canonicalize');
  return options.operands.flatMap((word) => {
    const path = call.files.resolve(word, resolves);
    if (path === undefined) return changeFolder(call.state.cwd, word);
    return resolves ? path : (call.simulation.disk.entry(path).target ?? []);
  });
}

/** They change no file and show no file's content. */
const HARMLESS = words(`alias apropos arch bc bg cal cksum clear cmp compgen df dig dirs disown dmesg du expr factor
  fg file free getconf getent groups hash help history host hostname id info jobs last locale locate lsb_release
  lsblk lscpu lsof man md5 md5sum netstat nproc nslookup pbpaste ping ps pstree sha1sum sha256sum sha512sum shasum
  shellcheck sleep ss stat sum sw_vers sync times top tput traceroute tree tty type ulimit umask unalias uname uptime
  vmstat w wait wc whatis whereis who whois yes`);

export const programs: Program[] = [
  { names: HARMLESS, run() {} },
  { names: ['echo'], run: echo },
  {
    names: ['printf'],
    run(call) {
      const [format = '', ...values] = call.args.slice(call.args[0] === '--' ? 1 : 0);
      call.print(formatPrintf(format, values));
      call.ok = true;
    },
  },
  {
    names: ['true', ':', 'false', 'test', '['],
    run(call) {
      call.printed = true;
      if (call.name === 'test' || call.name === '[')
        call.ok = testArguments(call, call.name === '[' ? call.args.slice(0, -1) : call.args);
      else call.ok = call.name !== 'false';
    },
  },
  printing(['pwd'], (call) => [(call.args.includes('-P') && call.files.resolve('.')) || call.state.cwd]),
  printing(['whoami', 'logname'], (call) => [call.env('USER') ?? UNKNOWN]),
  {
    names: ['which', 'command'],
    run: (call) => call.print(asLines(call.options().operands.map((name) => `/${FRESH}/bin/${name}`))),
  },
  printing(['date', 'uuidgen'], () => [FRESH]),
  printing(['basename'], basename),
  printing(['dirname'], (call) =>
    call.options().operands.map((path) => (isDefinite(posix.basename(path)) ? posix.dirname(path) : UNKNOWN)),
  ),
  printing(['realpath', 'readlink', 'greadlink'], readlink),
  printing(['mktemp'], mktemp),
  printing(['seq'], seq),
];
