import { words } from '../../core/text.ts';
import type { Options } from '../options.ts';
import { GREP_VALUES, runSearch } from '../text/search.ts';
import { EFFORT, UNKNOWN, unknownStream } from '../values.ts';
import type { Git, Subcommand } from './repository.ts';

/**
 * Prints what the real git would, if something comes to depend on it. Only options that match `harmless` are
 * passed on, since others write files or run programs.
 */
export function printListing(git: Git, options: Options, harmless: RegExp): void {
  const { call } = git;
  const isPlainFormat = options.values('--format').every((format) => /^(?:%\(refname[^)]*\)|[^%])*$/.test(format));
  if (!isPlainFormat || !options.given.every(({ name }) => harmless.test(name))) return;
  const text = async (effort = EFFORT.usual) =>
    (effort > EFFORT.glance ? await git.ask(call.name.slice('git '.length), ...call.args) : undefined) ?? UNKNOWN;
  call.print({ origins: [], text });
}

const revParse: Subcommand = (git) => {
  const answers: Record<string, string | undefined> = {
    '--show-toplevel': git.root,
    '--git-dir': git.gitFile('', true),
    '--absolute-git-dir': git.gitFile('', true),
    '--git-common-dir': git.gitFile(''),
    '--abbrev-ref HEAD': git.branch,
  };
  const answer = answers[git.call.args.join(' ')];
  if (typeof answer !== 'string') return;
  git.call.print(`${answer}\n`);
  git.call.ok = true;
};

/** Commands that show a file as a commit has it. The file on disk is the best guess at what that holds. */
const show: Subcommand = (git) => {
  const { call } = git;
  const options = call.options({ values: '-S -G -n -L -U --grep --author --output' });
  const output = options.value('--output');
  if (output !== undefined) call.files.write(output, 'replace');
  if (call.name === 'git diff' && options.has('--name-only')) {
    return printListing(git, options, /^(?:-z|--(?:name-only|cached|staged|diff-filter|relative))$/);
  }
  const isBrief =
    options.has('--stat', '--name-only', '--name-status', '--numstat', '--quiet') ||
    (call.name === 'git log' && !options.has('-p', '--patch'));
  const isShown = (word: string) => call.name === 'git blame' || word.includes(':') || options.has('--no-index');
  const paths = isBrief ? [] : options.operands.filter(isShown).map((word) => word.replace(/^[^:]*:/, ''));
  const origins = paths.flatMap((path) => (call.files.type(path) === 'file' ? call.files.read(path).origins : []));
  call.print(unknownStream(origins.map((origin) => ({ ...origin, committed: true }))));
};

const ONLY_READS = words(`annotate check-attr check-ignore check-mailmap check-ref-format cherry count-objects describe
  diff-files diff-index diff-tree fsck hash-object help ls-remote ls-tree merge-base merge-tree name-rev range-diff
  rev-list shortlog show-branch show-ref var verify-commit verify-tag version whatchanged`);

const bookkeeping: Subcommand = ({ call }) => {
  if (!/^(?:-v|show|get-url|list)?$/.test(call.args[0] ?? '') || call.name === 'git fetch')
    call.simulation.emit({ kind: 'index' });
};

export const queryCommands: Record<string, Subcommand> = {
  ...Object.fromEntries(ONLY_READS.map((name) => [name, () => {}])),
  ...Object.fromEntries(['show', 'diff', 'log', 'blame', 'cat-file'].map((name) => [name, show])),
  ...Object.fromEntries(
    ['fetch', 'remote', 'notes', 'symbolic-ref', 'repack', 'pack-refs'].map((name) => [name, bookkeeping]),
  ),
  'rev-parse': revParse,
  archive({ call }) {
    const output = call.options({ values: '-o --output' }).value('-o', '--output');
    if (output !== undefined) call.files.write(output, 'replace');
  },
  status: (git) =>
    printListing(
      git,
      git.call.options({ attached: '-u' }),
      /^(?:-[szu]|--(?:porcelain|short|untracked-files|ignored))$/,
    ),
  'ls-files': (git) =>
    printListing(
      git,
      git.call.options(),
      /^(?:-[zcdmoi]|--(?:cached|deleted|modified|others|ignored|exclude-standard|directory))$/,
    ),
  'for-each-ref': (git) => printListing(git, git.call.options({ values: '--format' }), /^--(?:format|(?:no-)?merged)$/),
  grep({ call }) {
    const options = call.options({ values: GREP_VALUES });
    const skipsIgnored = !options.has('--no-index', '--no-exclude-standard');
    runSearch(call, options, { extended: false, recursive: true, skipsIgnored });
  },
  credential({ call }) {
    if (call.args[0] === 'fill') call.printCredential();
  },
};
