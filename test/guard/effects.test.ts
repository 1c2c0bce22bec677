import { expect, onTestFinished, test } from 'vitest';
import { isReadOnly } from '../../src/core/effect.ts';
import { allModels } from '../../src/shell/all-models.ts';
import { everydayModels } from '../../src/shell/models.ts';
import { createWorkplace, sharedWorkplace } from './support.ts';

const place = sharedWorkplace();

const started = async (command) =>
  (await place.effects(command)).flatMap((effect) => (effect.kind === 'exec' ? [effect.argv] : []));

test('lists every program at any depth, with unknown words left open', async () => {
  expect(await started(`for x in a b; do sh -c 'tool "$1" "$(other)"' _ $x; done`)).toEqual([
    ['sh', '-c', 'tool "$1" "$(other)"', '_', 'a'],
    ['other'],
    ['tool', 'a', undefined],
    ['sh', '-c', 'tool "$1" "$(other)"', '_', 'b'],
    ['other'],
    ['tool', 'b', undefined],
  ]);
});

test('keeps the values of secret variables out of effects', async () => {
  const env = { API_TOKEN: 'hunter2', DB: 'postgres://app:hunter2@db/app' };
  expect(JSON.stringify(await place.effects('tool "$API_TOKEN" "$DB"', { env }))).not.toContain('hunter2');
});

const commits = async (command) => (await place.effects(command)).filter(({ kind }) => kind === 'commit');

test.each([
  'git commit -m x',
  '/usr/bin/git -c user.name=x --no-pager commit --amend',
  'cd src && git -C .. commit -F -',
  'npm test && sudo env A=1 sh -c "git commit -m x" | tail',
  'g=git; save() { $g commit "$@"; }; save -m x',
  'git -c alias.ci=commit ci -m x',
  `git -c 'alias.save=!f() { git commit -m "$1"; }; f' save x`,
  'git-commit -m x',
])('%s is one commit', async (command) => {
  expect(await commits(command)).toEqual([{ kind: 'commit', cwd: place.project, staging: [] }]);
});

test.each([
  'git commit --dry-run',
  'git commit --help',
  'echo git commit',
  'git log --grep commit',
  'ssh host git commit',
])('%s is no commit', async (command) => expect(await commits(command)).toEqual([]));

test("an alias from the repository's settings is followed", async () => {
  place.git('config', 'alias.ca', 'commit -a');
  expect(await commits('git ca -m x')).toMatchObject([{ staging: [{ args: ['add', '-u'] }] }]);
});

test('a commit knows what shapes its index', async () => {
  const { project } = place;
  expect(
    await commits('git add -A; cd src; git reset -q util.ts; git rm ../README.md; git commit -m x index.ts'),
  ).toEqual([
    {
      kind: 'commit',
      cwd: `${project}/src`,
      staging: [
        { cwd: project, args: ['add', '-A'] },
        { cwd: `${project}/src`, args: ['reset', '-q', 'util.ts'] },
        { cwd: `${project}/src`, args: ['rm', '--cached', '../README.md'] },
      ],
      only: ['index.ts'],
    },
  ]);
  expect(await commits('git add $(some-tool) && git commit -m x')).toMatchObject([{ staging: undefined }]);
});

test.each([
  ['ls -la | grep x; git status; git log | head; find . -name x | xargs grep y; cat a > /dev/null', true],
  ['git add -A && git fetch', true],
  ['sed -i s/a/b/ README.md', false],
  ['git merge feature/login', false],
  ['git tag -d v1', false],
  ['some-tool', false],
])('%s is read-only: %s', async (command, expected) => {
  expect(isReadOnly(await place.effects(command))).toBe(expected);
});

test('no everyday program has a further model, which would be passed over', () => {
  const names = [...everydayModels.byName.keys()];
  expect(names).toContain('git');
  expect(names.filter((name) => allModels.of(name).length !== everydayModels.of(name).length)).toEqual([]);
});

test('branches that are deleted together do not keep commits for each other', async () => {
  const own = createWorkplace();
  onTestFinished(() => own.remove());
  own.git('branch', 'twin', 'feature/login');
  own.git('branch', 'merged', 'main');
  expect(await own.judge('git branch -D twin merged')).toMatchObject({ decision: 'pass' });
  for (const command of ['git branch -D twin feature/login', 'git branch -D twin; git branch -D feature/login'])
    expect(await own.judge(command)).toMatchObject({ rule: 'git-history' });
});
