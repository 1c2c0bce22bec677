import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { settingIn } from '../agents/settings/settings.ts';
import { readText } from '../state/files.ts';

/** The commands with which a project checks itself. Found by reading files: nothing is run. */
export interface ProjectChecks {
  /** Each takes the path of one file as its last argument. */
  formatters: { files: string; run: string }[];
  lint: string[];
  test: string[];
}

class Folder {
  constructor(private readonly root: string) {}

  has = (...names: string[]): boolean => names.some((name) => existsSync(join(this.root, name)));
  mentions = (pattern: RegExp, ...names: string[]): boolean =>
    names.some((name) => pattern.test(readText(join(this.root, name)) ?? ''));
  manifest = (...keys: string[]): unknown => settingIn(join(this.root, 'package.json'), ...keys);
}

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

const NODE_FORMATTERS = {
  prettier: 'prettier --write --ignore-unknown',
  '@biomejs/biome': 'biome format --write --no-errors-on-unmatched',
  oxfmt: 'oxfmt --no-error-on-unmatched-pattern',
};

function node(folder: Folder): Partial<ProjectChecks> {
  const manager = Object.entries(LOCK_FILES).find(([file]) => folder.has(file))?.[1] ?? 'npm';
  const scripts = (...names: string[]) =>
    names
      .filter((name) => {
        const script = folder.manifest('scripts', name);
        // `npm init` writes a test script that always fails, and a watcher never ends.
        return typeof script === 'string' && !/no test specified|--watch(?:All)?(?:\s|$)/.test(script);
      })
      .map((name) => (name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`));
  const formatter = Object.entries(NODE_FORMATTERS).find(
    ([name]) => folder.manifest('devDependencies', name) ?? folder.manifest('dependencies', name),
  )?.[1];
  const run = manager === 'yarn' ? `yarn run ${formatter}` : `node_modules/.bin/${formatter}`;
  return {
    formatters: formatter ? [{ files: '**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,css}', run }] : [],
    lint: scripts('lint', 'typecheck', 'type-check'),
    test: scripts('test'),
  };
}

function python(folder: Folder): Partial<ProjectChecks> {
  const runners = { 'uv.lock': 'uv run ', 'poetry.lock': 'poetry run ', '.venv/bin': '.venv/bin/' };
  const runner = Object.entries(runners).find(([file]) => folder.has(file))?.[1] ?? '';
  const uses = (tool: string, ...files: string[]) =>
    folder.has(...files) ||
    folder.mentions(new RegExp(`^\\[(?:tool[.:])?${tool}\\b`, 'm'), 'pyproject.toml', 'setup.cfg');
  const hasRuff = uses('ruff', 'ruff.toml', '.ruff.toml');
  const formatter = uses('black') ? 'black --quiet' : hasRuff && 'ruff format --quiet --force-exclude';
  const linters = [hasRuff && 'ruff check', uses('flake8', '.flake8') && 'flake8'];
  return {
    formatters: formatter ? [{ files: '**/*.py', run: runner + formatter }] : [],
    lint: linters.flatMap((linter) => (linter ? runner + linter : [])),
    test: uses('pytest', 'pytest.ini', 'conftest.py', 'tests/conftest.py') ? [`${runner}pytest -q`] : [],
  };
}

const go = (folder: Folder): Partial<ProjectChecks> =>
  folder.has('go.mod')
    ? { formatters: [{ files: '**/*.go', run: 'gofmt -w' }], lint: ['go vet ./...'], test: ['go test ./...'] }
    : {};

const rust = (folder: Folder): Partial<ProjectChecks> =>
  folder.has('Cargo.toml') ? { lint: ['cargo fmt --check', 'cargo clippy --quiet'], test: ['cargo test --quiet'] } : {};

function jvm(folder: Folder): Partial<ProjectChecks> {
  if (folder.has('pom.xml')) return { test: [`${folder.has('mvnw') ? './mvnw' : 'mvn'} -q test`] };
  if (!folder.has('build.gradle', 'build.gradle.kts')) return {};
  return { test: [`${folder.has('gradlew') ? './gradlew' : 'gradle'} -q test`] };
}

export function findProjectChecks(root: string): ProjectChecks {
  const folder = new Folder(root);
  const found = [node, python, go, rust, jvm].map((ecosystem) => ecosystem(folder));
  // A Makefile's target is the project's own word on how it is checked.
  const commands = (kind: 'lint' | 'test') =>
    folder.mentions(new RegExp(`^${kind}[ \\t]*:(?!=)`, 'm'), 'Makefile')
      ? [`make ${kind}`]
      : found.flatMap((checks) => checks[kind] ?? []);
  return {
    formatters: found.flatMap((checks) => checks.formatters ?? []),
    lint: commands('lint'),
    test: commands('test'),
  };
}
