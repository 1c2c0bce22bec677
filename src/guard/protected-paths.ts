import { basename, dirname, sep } from 'node:path';
import { distFile } from '../core/package.ts';
import { globMatcher } from '../policy/globs.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { secretKind } from '../workspace/secret-files.ts';
import type { Concern, Scene } from './scene.ts';
import { touchesOf, type Touch } from './touches.ts';

const HOOK_SETTINGS = new RegExp(
  `/(?:${[
    String.raw`\.claude/settings(?:\.local)?\.json`,
    String.raw`\.codex/(?:hooks\.json|config\.toml)`,
    String.raw`\.gemini/(?:settings|trustedFolders)\.json`,
    String.raw`\.cursor/hooks\.json`,
    String.raw`\.(?:copilot|github)/hooks/[^/]+\.json`,
    String.raw`\.(?:copilot|github/copilot)/(?:settings(?:\.local)?|config)\.json`,
    String.raw`(?:etc|Application Support|ProgramData|Program Files)/(?:claude-?code|codex|gemini-?cli|cursor|github-copilot)/.*`,
  ].join('|')})$`,
  'i',
);
const OWN_FILE = /\/(?:gatehook\.ya?ml|\.?gatehook[.-](?:baseline|allow)[^/]*|\.gatehook(?:ignore|\/.*))$/i;
const GIT_INTERNALS = /\/\.git(?:$|\/(?!info\/exclude$|[A-Z_]*MSG$|.*\.lock$))/i;
const PROFILE =
  /^(?:\.(?:bashrc|bash_profile|bash_login|bash_aliases|profile|zshrc|zshenv|zprofile|zlogin|gitconfig|npmrc)|\.config\/(?:fish\/config\.fish|git\/config|autostart\/.+)|\.(?:ssh|aws)\/(?!known_hosts).+|Library\/LaunchAgents\/.+)$/;
const LOCK_FILE =
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|go\.sum|packages\.lock\.json|gradle\.lockfile|\.terraform\.lock\.hcl|(?:yarn|Cargo|poetry|uv|pdm|Pipfile|Gemfile|composer|mix|pubspec|Podfile|flake|deno)\.lock)$/;
const WORKFLOW =
  /\/(?:\.github\/workflows\/.+|\.gitlab-ci\.yml|\.circleci\/config\.yml|azure-pipelines\.yml|bitbucket-pipelines\.yml|Jenkinsfile|\.buildkite\/.+\.ya?ml)$/;

const SHOW_IT = 'Show the person the change that you want, and let them make it.';

function selfProtection({ facts, places, locations, project }: Scene, { path, verb }: Touch): Concern | undefined {
  const spelled = path.replaceAll(sep, '/');
  const installed = dirname(distFile('.'));
  const folders = [locations.config, locations.data, locations.state].map((folder) => facts.realPath(folder));
  const isOwn =
    folders.some((folder) => isWithin(path, folder)) ||
    (!facts.blind &&
      isWithin(path, installed) &&
      !isWithin(installed, project.root) &&
      !isWithin(project.root, installed));
  const what = isOwn
    ? "part of gatehook's own set-up"
    : HOOK_SETTINGS.test(spelled)
      ? "where an agent's hooks are switched on"
      : OWN_FILE.test(spelled)
        ? 'which says what gatehook allows'
        : undefined;
  if (what === undefined || (!isOwn && places.isDisposable(path))) return undefined;
  return { rule: 'self-protection', reason: `This would ${verb} ${places.describe(path)}, ${what}.`, instead: SHOW_IT };
}

/** Why a path is protected by default, and the way forward. */
function protection(
  { places, facts, ledger }: Scene,
  { path, verb, isLiteral, appends }: Touch,
): [string, string] | undefined {
  const spelled = path.replaceAll(sep, '/');
  const { type } = facts.entry(path);
  const isRepository = () => facts.entry(path.replace(/(?<=[\\/]\.git)[\\/].*/i, '')).type !== 'missing';
  if (GIT_INTERNALS.test(spelled) && !(basename(path) === '.git' && verb !== 'change') && isRepository()) {
    return ["part of git's own records", 'Use the git command for it, such as `git config` or `git branch`.'];
  }
  if (
    PROFILE.test(slashed(places.home, path)) &&
    (type !== 'missing' || isLiteral || !/\/\.ssh\/(?!config$|authorized_keys|rc$)/.test(spelled))
  ) {
    return [
      "which sets up the person's shells and logins",
      'Set what you need for your own command only, or show the person the line to add.',
    ];
  }
  if (WORKFLOW.test(spelled)) return ["a CI workflow, which runs with the repository's secrets", SHOW_IT];
  if (LOCK_FILE.test(basename(path)) && verb === 'change' && (type !== 'missing' || isLiteral)) {
    return [
      'a lock file, whose hashes only its package manager keeps right',
      'Change the manifest, and let the package manager update it.',
    ];
  }
  const kind = secretKind(path);
  const isAtStake =
    type === 'missing' ? isLiteral === true && kind !== 'env' : type !== 'folder' || kind === 'credentials';
  if (kind === undefined || !isAtStake || ledger.owns(path)) return undefined;
  if (kind === 'env' && appends) return undefined;
  if (kind !== 'env')
    return [
      kind === 'credentials' ? 'which holds credentials' : `a ${kind}`,
      'Make a new one under another name, with the tool that makes them.',
    ];
  return [
    'which holds secrets that are kept nowhere else',
    'Append a line with `>>`, or set the variable for your own command: `NAME=value command`.',
  ];
}

/** Changes to gatehook's own set-up, and to paths that are protected by default or by the policy. */
export async function protectedPaths(scene: Scene): Promise<Concern[]> {
  const { policy, project, places, effects } = scene;
  const isListed = globMatcher(policy.protect.paths);
  const concerns = new Map<string, Concern>();
  for (const effect of effects) {
    for (const touch of await touchesOf(scene, effect)) {
      const { path, verb } = touch;
      const own = concerns.has('own') ? undefined : selfProtection(scene, touch);
      if (own) concerns.set('own', own);
      if (concerns.has('path') || touch.isMild) continue;
      const listed = isWithin(path, project.root) && isListed(slashed(project.root, path));
      const [why, instead] =
        (listed ? ["which the project's policy protects", SHOW_IT] : protection(scene, touch)) ?? [];
      if (why === undefined || instead === undefined || (!listed && places.isDisposable(path))) continue;
      concerns.set('path', {
        rule: 'protected-path',
        reason: `This would ${verb} ${places.describe(path)}, ${why}.`,
        instead,
      });
    }
  }
  return ['own', 'path'].flatMap((key) => concerns.get(key) ?? []);
}
