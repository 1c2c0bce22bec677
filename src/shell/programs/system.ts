import type { Call } from '../call.ts';
import type { Program } from '../program.ts';

function formatDisk(call: Call): void {
  const options = call.options({ values: '-t -L -b -U -m -i -O -E -N -d' });
  if (options.has('--help', '-V', '--no-act') || (options.has('-n') && !/fat|dos/.test(call.name))) return;
  if (call.name === 'wipefs' && !options.has('-a', '--all', '-o')) return;
  for (const target of options.operands) if (!/^\d+\w?$/.test(target)) call.files.write(target, 'replace');
}

function partition(call: Call): void {
  if (call.args.some((arg) => /^(?:-[lp]|--list|--print|--dump|print|--help)$/.test(arg))) return;
  for (const device of call.args.filter((arg) => arg.startsWith('/dev/'))) call.files.write(device, 'replace');
}

function crontab(call: Call): void {
  const options = call.options({ values: '-u' });
  const extendsOwn = call
    .input(options.operands)
    .origins.some((origin) => origin.kind === 'output' && origin.argv[0] === 'crontab');
  if (options.has('-l', '-e', '--help') || (extendsOwn && !options.has('-r'))) return;
  call.hazard(
    'system-change',
    `\`${call.summary}\` would drop all of the user's scheduled jobs, which are kept nowhere else.`,
    'Keep the ones that are there: `(crontab -l; echo "…") | crontab -`.',
  );
}

/** By program: the arguments that do harm, and what harm. */
const UPHEAVALS: Record<string, [RegExp, string]> = {
  'shutdown reboot halt poweroff': [/^(?!-c\b)/, 'take the machine down'],
  'init telinit': [/^[06]$/, 'take the machine down'],
  systemctl: [/\b(?:poweroff|reboot|halt|kexec)\b/, 'take the machine down'],
  'userdel deluser groupdel': [/./, 'remove an account'],
  'iptables ip6tables': [/(?:^| )(?:-F|--flush)\b/, "drop the firewall's rules"],
  'gpg gpg2': [/--delete-secret-(?:and-public-)?keys?\b/, 'destroy a private key'],
  nft: [/^flush/, "drop the firewall's rules"],
  ufw: [/\b(?:disable|reset)\b/, "drop the firewall's rules"],
  'lvremove vgremove pvremove': [/./, 'destroy a storage volume'],
  'zfs zpool': [/^destroy (?!-\w*n)/, 'destroy a storage volume'],
  cryptsetup: [/\b(?:luksFormat|luksErase|erase)\b/, 'destroy an encrypted volume'],
  diskutil: [/^(?:erase|secureErase|zeroDisk|randomDisk|reformat|partitionDisk|apfs delete)/i, 'erase a disk'],
};

const upheavals = Object.entries(UPHEAVALS).map(([names, [pattern, harm]]): Program => ({
  names: names.split(' '),
  partial: true,
  run(call) {
    if (call.args.includes('--help') || call.remote?.throwaway || !pattern.test(call.args.join(' '))) return;
    call.hazard(
      'system-change',
      `\`${call.summary}\` would ${harm}.`,
      'Tell the person what is needed, and leave it to them.',
    );
  },
}));

export const programs: Program[] = [
  { names: [/^(?:mkfs|newfs)(?:[._]\w+)?$/, 'mke2fs', 'mkswap', 'wipefs', 'blkdiscard'], run: formatDisk },
  { names: ['fdisk', 'sfdisk', 'gdisk', 'sgdisk', 'parted'], run: partition },
  { names: ['crontab'], run: crontab },
  ...upheavals,
];
