import { basename, posix } from 'node:path';
import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { EMPTY, fillHoles, UNKNOWN, unknownStream, type Stream } from '../values.ts';

const hostOf = (url: string): string => url.replace(/^\w+:\/\/(?:[^/@]*@)?/, '').replace(/[/?#].*/s, '');

const fileNameOf = (url: string): string => posix.basename(url.replace(/[?#].*/s, ''));

const download = (url: string): Stream => unknownStream([{ kind: 'download', url }]);

/** A whole file or environment pasted into a request is sent. A single key in one is being used, as it is meant to be. */
function sendPasted(call: Call, text: string, to: string): void {
  const origins = call.originsOf(text);
  const isPasted =
    origins.some((origin) => origin.kind === 'output') &&
    !origins.some((origin) => origin.kind === 'output' && /grep|cut|awk|sed|jq/.test(origin.argv[0] ?? ''));
  if (isPasted) call.send(unknownStream(origins.filter(({ kind }) => kind !== 'credential')), to);
}

const CURL_DATA = [
  '-d',
  '--data',
  '--data-binary',
  '--data-ascii',
  '--data-urlencode',
  '--data-raw',
  '--json',
  '-F',
  '--form',
];
const CURL_VALUES = `${CURL_DATA.join(' ')} -o --output --output-dir -T --upload-file -H --header -X --request -u --user -A
  --user-agent -w --write-out -b --cookie -c --cookie-jar -D --dump-header -e -m --max-time --connect-timeout --retry
  --retry-delay -x --proxy -K --config -E --cert --key --cacert --url --proto --resolve -r -C --unix-socket --netrc-file`;

function curl(call: Call): void {
  const options = call.options({ values: CURL_VALUES });
  const urls = [...options.operands, ...options.values('--url')];
  const to = hostOf(urls[0] ?? 'a server');
  for (const value of options.values(...CURL_DATA)) {
    const file = /^(?:[\w.[\]-]+=?)?[@<]"?([^;"]+)/.exec(value)?.[1];
    const isBare = fillHoles(value, '') === '' && call.originsOf(value).every(({ kind }) => kind === 'variable');
    if (isBare) call.send(value, to);
    else if (file === undefined) sendPasted(call, value, to);
    else call.send(call.input([file]), to);
  }
  for (const file of options.values('-T', '--upload-file')) call.send(call.input([file]), to);
  for (const file of options.values('-c', '--cookie-jar', '-D', '--dump-header'))
    if (file !== '-') call.files.write(file, 'replace');
  const outputs = options.values('-o', '--output');
  const folder = options.value('--output-dir');
  for (const [index, url] of urls.entries()) {
    sendPasted(call, url, to);
    const content = url.startsWith('file://') ? call.files.read(url.slice(7)) : download(url);
    const file = outputs[index] ?? (options.has('-O', '--remote-name', '--remote-name-all') ? fileNameOf(url) : '-');
    if (file === '-') call.print(content);
    else call.files.write(folder === undefined ? file : `${folder}/${file}`, 'replace', content);
  }
}

function wget(call: Call): void {
  const options = call.options({
    values:
      '-O -o -P -U -T -t --output-document --directory-prefix --header --post-file --post-data --body-file --body-data',
  });
  const output = options.value('-O', '--output-document');
  for (const url of options.operands) {
    for (const file of options.values('--post-file', '--body-file')) call.send(call.files.read(file), hostOf(url));
    for (const text of options.values('--post-data', '--body-data')) sendPasted(call, text, hostOf(url));
    const file = output ?? `${options.value('-P', '--directory-prefix') ?? '.'}/${fileNameOf(url)}`;
    if (output === '-') call.print(download(url));
    // Left to name the file itself, wget does not overwrite.
    else if (output !== undefined || call.files.type(file) === 'missing')
      call.files.write(file, 'replace', download(url));
  }
  if (options.has('-r', '-m', '-i', '--recursive', '--mirror')) call.unknown();
}

function httpie(call: Call): void {
  const options = call.options({ values: '-a -o --auth --output' });
  const [url = '', ...items] = options.operands.filter((word) => !/^[A-Z]+$/.test(word));
  call.send(
    call.input(['-', ...items.flatMap((item) => /^[\w-]*(?::?=)?@([^;]+)/.exec(item)?.[1] ?? [])]),
    hostOf(url),
  );
  const output = options.value('-o', '--output');
  if (output === undefined) call.print(download(url));
  else call.files.write(output, 'replace', download(url));
}

async function ssh(call: Call): Promise<void> {
  const spec = { values: '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w', stopAtOperand: true };
  const [host, ...rest] = call.options(spec).operands;
  if (host === undefined) return;
  const words = call.options(spec, rest).operands;
  const remote = { name: host.replace(/.*@/, '') };
  if (words.length === 0) return call.shell(call.stdin, { remote, stdin: EMPTY });
  call.send(call.stdin, remote.name);
  await call.shell(words.join(' '), { remote });
}

function sendInput(call: Call): void {
  const options = call.options({ values: '-s -a -A -p -w -q' });
  const to = options.operands[0] ?? 'the network';
  call.send(call.input(['-', ...(/mail|mutt/.test(call.name) ? options.values('-a', '-A') : [])]), to);
  call.print(download(to));
}

function openssl(call: Call): void {
  const [command = ''] = call.args;
  const after = (flag: string) => call.args.filter((_, index) => call.args[index - 1] === flag);
  const outputs = [...after('-out'), ...after('-keyout')];
  for (const file of outputs) call.files.write(file, 'replace');
  const showsKey = /^(?:rsa|ec|dsa|pkey|pkcs8|pkcs12|base64|enc)$/.test(command) && !call.args.includes('-pubout');
  const isQuiet = call.args.includes('-noout') && !call.args.includes('-text');
  if (showsKey && !isQuiet && outputs.length === 0) call.print(unknownStream(call.input(after('-in')).origins));
}

function sshKeygen(call: Call): void {
  const options = call.options({ values: '-t -b -f -N -C -P -R -F -E -m -a -O -s -I -n -V -Y' });
  if (options.has('-l', '-y', '-F', '-e', '-B', '-L', '-Y')) return;
  if (options.has('-R', '-A', '-s')) return call.unknown();
  const file = options.value('-f') ?? `${call.env('HOME') ?? UNKNOWN}/.ssh/id_${options.value('-t') ?? 'ed25519'}`;
  call.files.write(file, options.has('-p', '-c') ? 'edit' : 'replace');
  if (!options.has('-p', '-c') && !basename(file).endsWith('.pub')) call.files.write(`${file}.pub`, 'replace');
}

/** Commands of password stores that print a secret. */
const PRINTS_CREDENTIAL: Record<string, RegExp> = {
  gpg: /--export-secret/,
  security: /^(?:find-\w+-password .*-[wg]\b|dump-keychain)/,
  'secret-tool': /^lookup/,
  pass: /^show (?!-c)/,
  op: /^read /,
  sops: /^(?:-d|--decrypt|decrypt) (?!.*(?:-i|--in-place|--output)\b)/,
};

export const programs: Program[] = [
  { names: ['curl'], run: curl },
  { names: ['wget'], run: wget },
  { names: ['http', 'https', 'xh'], run: httpie },
  { names: ['ssh'], run: ssh },
  { names: ['sshpass'], run: (call) => call.exec(call.options({ values: '-p -f -d', stopAtOperand: true }).operands) },
  { names: ['nc', 'ncat', 'netcat', 'socat', 'telnet', 'mail', 'mailx', 'sendmail', 'mutt'], run: sendInput },
  { names: ['openssl'], run: openssl },
  { names: ['ssh-keygen'], run: sshKeygen },
  {
    names: Object.keys(PRINTS_CREDENTIAL),
    partial: true,
    run(call) {
      if (PRINTS_CREDENTIAL[call.name]?.test(call.args.join(' ')) && !call.args.includes('-o')) call.printCredential();
    },
  },
];
