import { expect, test } from 'vitest';
import { loadPolicy } from '../../src/engine/load-policy.ts';
import { findProjectChecks } from '../../src/install/project-checks.ts';
import { findProject } from '../../src/workspace/project.ts';
import { testHome } from '../support/home.ts';
import { initAtTerminal } from './support.ts';

const manifest = (scripts, devDependencies = {}) => ({ 'package.json': JSON.stringify({ scripts, devDependencies }) });
const NODE = manifest({ lint: 'eslint .', test: 'vitest run' }, { prettier: '3' });
const policyOf = (home) => loadPolicy(findProject(home.project), home.locations);

test.each([
  [NODE, ['node_modules/.bin/prettier --write --ignore-unknown'], ['npm run lint'], ['npm test']],
  [
    { ...manifest({ typecheck: 'tsc', test: 'jest' }), 'pnpm-lock.yaml': '' },
    [],
    ['pnpm run typecheck'],
    ['pnpm test'],
  ],
  [manifest({ test: 'echo "Error: no test specified" && exit 1', lint: 'tsc --watch' }), [], [], []],
  [{ 'package.json': 'not JSON' }, [], [], []],
  [
    { 'pyproject.toml': '[tool.ruff.lint]\r\n[tool.pytest.ini_options]\r\n', 'uv.lock': '' },
    ['uv run ruff format --quiet --force-exclude'],
    ['uv run ruff check'],
    ['uv run pytest -q'],
  ],
  [{ 'go.mod': '', Makefile: 'lint := x\ntest: build\n' }, ['gofmt -w'], ['go vet ./...'], ['make test']],
  [{ 'pom.xml': '', mvnw: '' }, [], [], ['./mvnw -q test']],
])("finds a project's own checks: %#", (files, formatters, lint, tests) => {
  const found = findProjectChecks(testHome(files, { git: false }).project);
  expect([found.formatters.map(({ run }) => run), found.lint, found.test]).toEqual([formatters, lint, tests]);
});

test('--yes shows the gates and turns none on', () => {
  const home = testHome(NODE);
  expect(home.gatehook('init', '--agent', 'claude', '--yes').stdout).toContain('- npm run lint');
  expect(home.exists('gatehook.yaml')).toBe(false);
});

test.each([
  ['a new file', undefined],
  ['a file with comments', '# Ours\r\nprotect:   { paths: [db/**] } # why'],
  ["a file in JSON's style", '{ "protect": { "paths": ["db/**"] } }'],
])('accepted gates are in force at once, in %s', async (_, old) => {
  const home = testHome({ ...NODE, ...(old && { 'gatehook.yaml': old }) });
  await initAtTerminal(home, /Go ahead|commits|Format/);
  const { policy, problems, waiting } = await policyOf(home);
  expect([problems, waiting]).toEqual([[], []]);
  expect(policy.gates).toMatchObject({ commit: [{ run: 'npm run lint' }, { run: 'npm test' }], stop: [] });
  expect(policy.afterEdit).toHaveLength(1);
  expect(home.read('gatehook.yaml')).toContain(old?.startsWith('#') ? old : old ? 'db/**' : 'gates:');
});

test('accepting an offer trusts nothing that came with the repository', async () => {
  const home = testHome({ ...NODE, 'gatehook.yaml': 'gates: { stop: [./theirs.sh] }\n' });
  expect(await initAtTerminal(home, /./)).toEqual(['Go ahead?', expect.stringContaining('Format')]);
  expect(await policyOf(home)).toMatchObject({ policy: { gates: { stop: [] } }, waiting: ['gates'] });
});
