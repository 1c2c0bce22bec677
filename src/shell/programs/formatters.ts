import { words } from '../../core/text.ts';
import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { after, asksForHelp } from '../subcommands.ts';

/** When a formatter or a fixer rewrites files: only `with` one of some switches, or always `unless` given one. */
interface Rewriting {
  with?: string;
  unless?: string;
}

const CHECKS = '--check --check-only --diff --dry-run --stdin --stdin-filepath --stdin-filename -';

/** By the program's names and then, after a colon, its subcommand. */
const FORMATTERS: Record<string, Rewriting> = {
  prettier: { with: '--write -w' },
  'eslint stylelint oxlint tslint standard xo markdownlint markdownlint-cli2 textlint': { with: '--fix' },
  biome: { with: '--write --fix --apply --apply-unsafe' },
  'oxfmt black rustfmt stylua mdformat scalafmt phpcbf ktfmt nixfmt alejandra pyupgrade': { unless: CHECKS },
  isort: { unless: `${CHECKS} -c` },
  'ruff:format': { unless: CHECKS },
  ruff: { with: '--fix --fix-only' },
  'autopep8 yapf autoflake docformatter clang-format swift-format google-java-format': {
    with: '-i --in-place --replace',
  },
  'gofmt goimports gofumpt golines shfmt codespell typos': { with: '-w --write --write-changes' },
  'go:fmt|fix': { unless: '-n' },
  'go:mod tidy': { unless: '-diff' },
  'golangci-lint clang-tidy swiftlint': { with: '--fix -fix' },
  'cargo:fmt|fix': { unless: CHECKS },
  'cargo:clippy': { with: '--fix' },
  'rubocop standardrb': { with: '-a -A -x --fix --autocorrect --autocorrect-all --auto-correct' },
  'deno dprint zig taplo terraform tofu gleam:fmt|format': { unless: `${CHECKS} -check -write=false` },
  'dotnet dart mix:format': { unless: `${CHECKS} --verify-no-changes --check-formatted --output=none` },
  'php-cs-fixer:fix': { unless: CHECKS },
  'pint swiftformat': { unless: '--test --lint' },
  ktlint: { with: '-F --format' },
  'sqlfluff:fix|format': { unless: CHECKS },
  'mvn mvnw gradle gradlew:spotless.?[aA]pply|ktlintFormat': {},
};

function rewrites(call: Call, rewriting: Rewriting): boolean {
  const given = (switches: string) => words(switches).some((name) => call.args.includes(name));
  return !asksForHelp(call) && (rewriting.with ? given(rewriting.with) : !given(rewriting.unless ?? '--help'));
}

export const programs: Program[] = Object.entries(FORMATTERS).map(([key, rewriting]) => {
  const [names = '', subcommand = ''] = key.split(':');
  return {
    names: words(names),
    partial: true,
    run(call) {
      if (!call.remote && after(call.args, subcommand) && rewrites(call, rewriting))
        call.simulation.emit({ kind: 'change', program: call.name, edits: true });
    },
  };
});
