import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { agentSettings } from '../agents/settings/index.ts';
import { SCOPES, type Site } from '../agents/settings/settings.ts';
import { UserError } from '../core/errors.ts';
import { AGENT_NAMES, type AgentName } from '../core/event.ts';
import { distFile } from '../core/package.ts';
import { digest, words } from '../core/text.ts';
import type { Policy } from '../policy/policy.ts';
import { makePrivateFolder } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import { localFacts } from '../workspace/facts.ts';
import { isWithin } from '../workspace/paths.ts';
import { realPath } from '../workspace/project.ts';
import { holdsSecrets } from '../workspace/secret-files.ts';
import { domainsOf, NEEDS } from './agents.ts';

/** What a sandboxed command may touch. Every path is absolute. */
export interface Confines {
  writable: string[];
  /** Within what is writable. */
  readOnly: string[];
  hidden: string[];
  domains: string[];
  /** Variables that send tools' caches somewhere writable. */
  env: Record<string, string>;
}

export interface Setting extends Site {
  locations: Locations;
  agent: AgentName | undefined;
  policy: Policy['sandbox'];
}

const CREDENTIALS = [
  ...words(`.ssh .aws .azure .gnupg .kube .docker .oci .password-store .netrc .git-credentials .pypirc .pgpass .my.cnf .s3cfg
  .vault-token .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json
  .config/gh .config/glab-cli .config/gcloud .config/doctl .config/op .config/rclone .config/sops .config/git/credentials
  .config/github-copilot .local/share/keyrings .bash_history .zsh_history .mozilla .config/google-chrome .config/chromium
  Library/Cookies`),
  'Library/Application Support/Google/Chrome',
  'Library/Application Support/Firefox',
];

/** Hidden only when they hold a token, since they also say where packages come from. */
const MAYBE_CREDENTIALS = ['.npmrc', '.yarnrc.yml'];

/** The settings in which hooks are registered. Whoever can write them can run a command outside, next time. */
function hookFiles(site: Site): string[] {
  return Object.values(agentSettings).flatMap((settings) =>
    SCOPES.map((scope) =>
      resolve(settings.checkout?.(site.project, scope) ?? site.project.root, settings.files(site)[scope]),
    ),
  );
}

function gitSettings({ project: { root, git } }: Site): string[] {
  if (!git) return [];
  mkdirSync(join(git.common, 'hooks'), { recursive: true });
  const links = git.dir === join(root, '.git') ? [] : [join(root, '.git'), join(git.dir, 'commondir')];
  return [join(git.common, 'hooks'), join(git.common, 'config'), join(git.dir, 'config.worktree'), ...links];
}

function agentState({ agent, ...site }: Setting): string[] {
  if (!agent) return [];
  const [folder = ''] = agentSettings[agent].folders(site);
  makePrivateFolder(folder);
  return [folder, ...NEEDS[agent].state.map((path) => join(site.home, path))];
}

/** A cache of its own for each project, so that nothing planted in it is ever run outside. */
function caches({ home, env, project }: Site): Record<string, string> {
  const folder = join(
    env['XDG_CACHE_HOME'] || join(home, '.cache'),
    'gatehook',
    digest(project.git?.common ?? project.root),
  );
  makePrivateFolder(folder);
  return { XDG_CACHE_HOME: folder, npm_config_cache: join(folder, 'npm') };
}

/** Also makes the folders that must exist for the sandbox to cover them. */
export function confinesOf(setting: Setting): Confines {
  const { project, locations, agent, policy, env } = setting;
  const home = realPath(setting.home);
  if (isWithin(home, project.root)) {
    throw new UserError(`all of ${project.root} would be writable. Start the sandbox in a project's folder.`);
  }
  const inHome = (path: string) => join(home, path);
  const written = (path: string) =>
    realPath(
      resolve(
        project.root,
        path.replace(/^~(?=\/|$)/, () => home),
      ),
    );
  const existing = (paths: string[]) => [...new Set(paths.filter(existsSync).map(realPath))];
  for (const folder of [locations.state, locations.config, locations.data]) makePrivateFolder(folder);

  const cacheVariables = caches(setting);
  const isTemporaryShared = [home, locations.state].every((path) => !isWithin(realPath(path), realPath('/tmp')));
  const writable = existing([
    project.root,
    ...(project.git ? [project.git.dir, project.git.common] : []),
    ...(isTemporaryShared ? ['/tmp'] : []),
    ...Object.values(cacheVariables),
    ...agentState(setting),
    ...policy.write.map(written),
  ]);

  const facts = localFacts(env);
  const shown = policy.read.map(written);
  const credentials = [
    ...CREDENTIALS.map(inHome),
    ...MAYBE_CREDENTIALS.map(inHome).filter((path) => holdsSecrets(facts, realPath(path))),
    ...AGENT_NAMES.flatMap((name) => (name === agent ? [] : NEEDS[name].credentials.map(inHome))),
  ].filter((path) => !shown.some((each) => isWithin(realPath(path), each)));
  const hidden = existing([...credentials, ...policy.hide.map(written), locations.state]);

  const readOnly = existing([
    ...gitSettings(setting),
    ...hookFiles(setting),
    locations.config,
    locations.data,
    distFile(''),
    process.execPath,
  ]).filter((path) => writable.some((folder) => isWithin(path, folder)));

  // The sandbox would read these as wildcards, and leave the path itself uncovered.
  const odd = [...writable, ...readOnly, ...hidden].find((path) => /[*?[\]]/.test(path));
  if (odd) throw new UserError(`the sandbox cannot cover a path with *, ?, [ or ] in it: ${odd}`);
  const domains = [...new Set([...(agent ? domainsOf(agent, env) : []), ...policy.domains])];
  return { writable, readOnly, hidden, domains, env: cacheVariables };
}
