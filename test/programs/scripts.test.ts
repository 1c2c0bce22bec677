import { expect, test } from 'vitest';
import { expectVerdicts, lines, sharedWorkplace } from '../guard/support.ts';

const manifest = (name, scripts, more = {}) => JSON.stringify({ name, scripts, ...more });

const place = sharedWorkplace({
  'mono/package.json': `\uFEFF${manifest(
    'root',
    {
      ship: 'npm publish',
      prehooked: 'npm publish',
      hooked: 'echo hi',
      after: 'echo hi',
      postafter: 'npm run ship',
      loop: 'npm run loop',
      cargo: 'cargo',
      'release:npm': 'npm publish',
      'check:types': 'tsc',
      postversion: 'npm publish',
    },
    { workspaces: ['packages/*'] },
  )}`,
  'mono/packages/web/package.json': manifest('@acme/web', { out: 'npm publish', test: 'vitest' }),
  'mono/packages/api/package.json': manifest('api', { out: 'echo done', postinstall: 'npm publish' }),
  'pn/package.json': manifest('root', { top: 'npm publish' }),
  'pn/pnpm-workspace.yaml': "packages:\n  - 'apps/**' # all\nonlyBuiltDependencies:\n  - esbuild\n",
  'pn/apps/site/package.json': manifest('site', { out: 'npm publish' }),
  'broken/package.json': '{ "scripts": ',
  'php/composer.json': manifest('php', { ship: ['echo one', 'npm publish'] }),
  'mk/common.mk': 'TOOL := cargo\r\n',
  'mk/Makefile': [
    'include common.mk',
    'VERB ?= build # the default',
    'define release',
    '\t@echo releasing',
    '\t@$(TOOL) publish',
    'endef',
    '.PHONY: all ship',
    'all: ; $(TOOL) $(VERB)',
    'ship: all upload',
    'upload:',
    '\t@-$(TOOL) \\',
    '\t  publish',
    'canned:\n\t$(release)',
    'nested:\n\t$(MAKE) upload',
    'forever:\n\t$(MAKE) forever',
    'publish:\n\tnpm $@',
    'maybe:\nifeq ($(ENV),prod)\n\tnpm publish\nelse\n\techo no\nendif',
    'help:\n\t@echo "make ship runs npm publish"',
  ].join('\n'),
  'mk/justfile': 'tool := "cargo"\n\nbuild:\n  {{tool}} build\n\ngo verb="check": build\n  @{{tool}} {{verb}}\n',
});

expectVerdicts(place, {
  publish: lines(`
    cd mono && npm run ship
    npm --prefix mono run-script ship
    npm run ship --prefix mono
    cd mono && npm run hooked
    cd mono && npm run after
    cd mono && npm run cargo -- publish
    cd mono && yarn cargo publish
    cd mono && npm version patch
    cd mono && npm run out --workspaces
    cd mono && npm run out -w packages/web
    cd mono && npm -w @acme/web run out
    cd mono && yarn workspace @acme/web out
    cd mono && yarn workspaces foreach -A run out
    cd mono && bun run --filter '*' out
    cd mono && npx turbo run out
    cd mono && npx run-s check:* 'release:*'
    cd mono && npx concurrently "npm:ship" "tsc -w"
    cd mono/packages/api && npm ci
    yarn --cwd mono ship
    pnpm -C mono ship
    cd pn && pnpm -r out
    cd pn && pnpm --filter site... run out
    cd pn/apps/site && pnpm -w top
    cd php && composer ship
    npx -c 'npm publish'
    npm exec -- cargo publish
    pnpm dlx vsce publish
    npx cross-env CI=1 npm publish
    npx dotenv -e .env -- npm publish
    poetry run twine upload x.whl
    conda run -n base twine upload x.whl
    mise exec node@20 -- npm publish
    make -C mk ship
    make -C mk VERB=publish
    cd mk && VERB=publish make -j 4
    cd mk && make canned
    cd mk && make nested
    cd mk && make publish
    cd mk && make maybe ENV=prod
    cd mk && just go publish
  `),
  pass: lines(`
    npm run
    npm run missing
    npm test -- --watch=false
    cd broken && npm run build
    cd mono && npm run loop
    cd mono && npm run hooked --ignore-scripts
    cd mono && npm run cargo -- build
    cd mono && npm run out -w api
    cd mono && npm test --workspaces
    cd mono && npx turbo run out --filter=api
    cd mono && npx run-p 'check:*'
    cd mono/packages/api && npm install zod
    cd pn && pnpm --filter other out
    yarn
    uv run pytest -k publish
    make -C mk
    make -C mk -n ship
    make -C mk maybe help forever
    make -C nowhere ship
    cd mk && just
    cd mk && just go
    cd mk && just --list
  `),
});

const changesFiles = async (command) => (await place.effects(command)).some(({ kind }) => kind === 'change');

test.each(
  lines(`
    npx prettier --write .
    npm run lint -- --fix
    uv run ruff format src
    ruff check --fix
    black .
    cargo fmt --all
    gofmt -w .
    terraform fmt
    bundle exec rubocop -A
    ./gradlew spotlessApply
  `),
)('%s rewrites files', async (command) => expect(await changesFiles(command)).toBe(true));

test.each(
  lines(`
    npx prettier --check .
    npm run lint
    ruff check
    ruff format --diff
    black --check .
    cargo fmt -- --check
    cargo test
    gofmt -l .
    terraform fmt -check
  `),
)('%s does not rewrite files', async (command) => expect(await changesFiles(command)).toBe(false));
