import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { GREP_VALUES, runSearch } from '../text/search.ts';
import { EMPTY } from '../values.ts';

function grep(call: Call): void {
  const options = call.options({ values: GREP_VALUES }, call.name === 'fgrep' ? ['-F', ...call.args] : call.args);
  const recursive = options.has('-r', '-R', '--recursive', '--dereference-recursive') || call.name === 'rgrep';
  runSearch(call, options, { extended: call.name === 'egrep', recursive });
}

function ripgrep(call: Call): void {
  const options = call.options({
    values: `${GREP_VALUES} -g -t -T -r -j -M -E --glob --iglob --type --type-not --replace --max-depth --color --sort`,
  });
  if (options.has('--files', '--type-list', '--version', '--help')) return;
  const unrestricted = options.given.filter(({ name }) => name === '-u' || name === '--unrestricted').length;
  runSearch(call, options, {
    extended: true,
    recursive: call.stdin === EMPTY || options.operands.length > 1 || options.has('-e'),
    skipsHidden: !options.has('--hidden', '-.') && unrestricted < 2,
    skipsIgnored: !options.has('--no-ignore', '--no-ignore-vcs') && unrestricted < 1,
  });
}

export const programs: Program[] = [
  { names: ['grep', 'egrep', 'fgrep', 'rgrep', 'ggrep', 'zgrep'], run: grep },
  { names: ['rg', 'ag', 'ack'], run: ripgrep },
];
