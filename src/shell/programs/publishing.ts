import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { isLoopback, publishes, tool, when, withSwitch, type Subcommand, type ToolSpec } from '../subcommands.ts';

/** A registry on this machine and TestPyPI exist to be published to on trial. */
const isTrialRegistry = ({ args }: Call): boolean =>
  args.some((arg) => isLoopback(arg.replace(/^--[\w-]+=/, '')) || /(?:^|[=/])test[.-]?pypi\b/.test(arg));

const release = (registry: string, instead?: string): Subcommand =>
  when((_, call) => !isTrialRegistry(call), publishes(`publish a release to ${registry}`, instead));

const withdraws = publishes('withdraw a published version that others may depend on', 'Say which version should go');
const changesOwners = publishes('change who may publish the package', 'List the owners');
const anywhere = release('its registry', 'Rehearse with `--dry-run`');
const pypi = release('the Python package index', 'Check the files with `twine check`');
const image = release('an image registry', 'Build the image without pushing it');

const side = (names: string, subcommands: Record<string, Subcommand>, spec: ToolSpec = {}): Program =>
  tool(names, subcommands, { ...spec, partial: true });

/** Build tools take their goals in any order. */
const withGoal = (goal: RegExp): Record<string, Subcommand> => ({
  '': when(({ operands }) => operands.some((each) => goal.test(each)), release('its repository', 'Install it locally')),
});

export const programs: Program[] = [
  side(
    'cargo',
    {
      publish: release('crates.io', 'Rehearse with `cargo publish --dry-run`'),
      '\\+.* publish': release('crates.io', 'Rehearse with `cargo publish --dry-run`'),
      'workspaces|ws publish': anywhere,
      release: withSwitch('--execute -x', anywhere),
      yank: withdraws,
      owner: withSwitch('--add -a --remove -r', changesOwners),
    },
    { rehearsal: '-n' },
  ),
  side('twine', { upload: pypi }),
  side('uv poetry pdm hatch flit rye maturin', { 'publish|upload': pypi }),
  side('gem', {
    push: release('RubyGems', 'Build it with `gem build`'),
    yank: withdraws,
    owner: withSwitch('--add -a --remove -r', changesOwners),
  }),
  side('rake', withGoal(/^release(?:\[|$|:rubygem_push)/)),
  side('mvn mvnw', withGoal(/^(?:deploy(?::deploy(?:-file)?)?|release:perform|jib:build|nexus-staging:release)$/), {
    values: '-P -pl -f -s -D',
    singleDash: true,
  }),
  side(
    'gradle gradlew gradlew.bat',
    withGoal(/(?:^|:)(?:publish(?!\w*Local)\w*|uploadArchives|closeAndRelease\w*|jib|bintrayUpload)$/),
    { values: '-x --exclude-task -p --tests --task', rehearsal: '-m' },
  ),
  side('sbt', withGoal(/^\+?(?:publish(?:Signed)?|ci-release|sonatype\w*Release)$/)),
  side('dotnet', { 'nuget push': release('NuGet', 'Build it with `dotnet pack`'), 'nuget delete': withdraws }),
  side('nuget choco', { push: release('its feed'), delete: withdraws }),
  side('dart flutter', { 'pub publish': release('pub.dev', 'Rehearse with `--dry-run`') }, { rehearsal: '-n' }),
  side('mix', { 'hex.publish': release('Hex', 'Build it with `mix hex.build`'), 'hex.retire': withdraws }),
  side('rebar3', { 'hex publish': release('Hex') }),
  side('pod', {
    'trunk push': release('CocoaPods', 'Check it with `pod lib lint`'),
    'trunk delete|deprecate': withdraws,
  }),
  side('deno jsr gleam changeset changesets wasm-pack pkg-pr-new', { publish: anywhere }),
  side('lerna rush', { publish: release('npm', 'List what would go with `lerna changed`') }),
  side(
    'nx',
    {
      'release version|changelog|plan': (call) => call.unknown(),
      release: when((rest) => !rest.has('--skip-publish'), anywhere),
    },
    { rehearsal: '-d' },
  ),
  side('vsce ovsx', {
    publish: release('the extension marketplace', 'Build it with `vsce package`'),
    unpublish: withdraws,
  }),
  side('cabal stack luarocks conan anaconda snapcraft', { upload: release('its registry') }),
  side('lein', { deploy: release('its repository') }),
  side('swift', { 'package-registry publish': anywhere }),
  side('ansible-galaxy', { 'collection publish': release('Ansible Galaxy') }),
  side('helm oras', { 'push|cm-push': release('a chart or artifact registry') }),
  side('eas eas-cli', { 'submit|update': release('the app’s users') }),
  side(
    'np release-it',
    { '': anywhere },
    { rehearsal: '--preview --no-publish -d --version -v --release-version --changelog' },
  ),
  side(
    'semantic-release',
    { 'version|changelog': (call) => call.unknown(), '': anywhere },
    { rehearsal: '-d --noop --version' },
  ),
  side(
    'goreleaser',
    { release: release('its release page', 'Rehearse with `--snapshot`') },
    { rehearsal: '--snapshot --skip-publish' },
  ),
  side(
    'docker podman nerdctl buildah',
    {
      push: image,
      'image|manifest|compose push': image,
      'buildx build|bake': withSwitch('--push', image),
      build: withSwitch('--push', image),
    },
    { values: '--context -H --host -f --file' },
  ),
];
