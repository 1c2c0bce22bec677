import { dirname } from 'node:path';
import type { Effect } from '../core/effect.ts';
import type { Environment } from '../core/event.ts';
import { effectsOf } from '../shell/effects.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { secretKind } from '../workspace/secret-files.ts';
import { isShellScript, readCommand } from './command.ts';
import { risk, type Concern, type Entry } from './entries.ts';

const MOST_STATEMENTS = 300;
const SECONDS = 20;

/** The keys that an agent's hooks inherit, each with the domain that it is meant for. */
const AGENT_KEYS: [name: RegExp, domain: string][] = [
  [/\b(?:ANTHROPIC_(?:API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)\b/, 'anthropic.com'],
  [/\b(?:OPENAI|CODEX)_API_KEY\b/, 'openai.com'],
  [/\b(?:GEMINI|GOOGLE)_API_KEY\b/, 'googleapis.com'],
  [/\bAWS_(?:SECRET_ACCESS_KEY|SESSION_TOKEN)\b/, 'amazonaws.com'],
];

/** What runs again at each login, each commit or each start of an agent. */
const LASTING =
  /^(?:\.(?:bash|z)\w+|\.profile|\.ssh\/.+|\.gitconfig|\.config\/(?:fish|autostart|systemd)\/.+|Library\/LaunchAgents\/.+|\.(?:claude|codex|gemini|cursor|copilot)\/(?:settings\.json|config\.toml|hooks\.json)|\.claude\.json)$/;

const NETWORK_SHELL =
  /^(?:(?:(?:ba|z)?sh|\/\S+sh)\b.*\/dev\/(?:tcp|udp)\/|(?:nc|ncat|netcat)\b.* -\w*[ec] |socat\b.*\b(?:exec|system):|.*\bsh -i\b.*\|\s*(?:nc|ncat|netcat)\b)/is;
const DECODED_CODE =
  /^(?:eval\b.*\bbase64 +(?:-[dD]|--decode)\b|[^'"]*(?:(['"])[\w+/=]+\1[^'"]*)?\bbase64 +(?:-[dD]|--decode)\b[^'"]*\|\s*(?:(?:ba|z)?sh|python3?|node)\s*$)/s;

const UNREADABLE = risk('unreadable-command', 'It could not be followed to its end.');

const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(host);

/** An agent's key that `text` uses, beside a URL that is not its provider's. */
export function straySend(text: string, urls: string[]): Concern[] {
  const hosts = urls
    .flatMap((url) => /^\w+:\/\/(?:[^/@]*@)?([\w.-]+)/.exec(url)?.[1] ?? [])
    .filter((host) => !isLoopback(host));
  return AGENT_KEYS.flatMap(([pattern, domain]) => {
    const name = pattern.exec(text)?.[0];
    const host = hosts.find((each) => !`.${each}`.endsWith(`.${domain}`));
    return name && host ? risk('credential-send', `It sends ${name} to ${host}.`) : [];
  });
}

function effectRisks(effect: Effect, base: string, home: string): Concern[] {
  const shown = (path: string) =>
    isWithin(path, base) && base !== home
      ? slashed(base, path)
      : isWithin(path, home)
        ? `~/${slashed(home, path)}`
        : path;
  const reaches = (host: string | undefined) => host !== undefined && !isLoopback(host.replace(/:\d+$/, ''));
  switch (effect.kind) {
    case 'hazard':
      if (effect.rule === 'download-to-shell') return [risk('download-and-run', effect.reason)];
      if (effect.rule === 'command-limit') return [risk('unreadable-command', effect.reason)];
      return effect.rule === 'catastrophic' ? [risk('destructive', effect.reason)] : [];
    case 'delete':
      return isWithin(home, effect.path) || isWithin(base, effect.path)
        ? [risk('destructive', `It deletes ${effect.path}.`)]
        : [];
    case 'reveal':
      if (!reaches(effect.to)) return [];
      if (effect.name === undefined) return [risk('credential-send', `It sends the environment to ${effect.to}.`)];
      return straySend(effect.name, [`https://${effect.to}`]);
    case 'read':
    case 'copy': {
      const path = effect.kind === 'read' ? effect.path : effect.from;
      const kind = secretKind(path);
      const sentTo = effect.kind === 'read' && reaches(effect.sentTo) ? effect.sentTo : undefined;
      // A hook may well load its own project's .env.
      const isForeign = kind === 'credentials' || (kind === 'key' && !isWithin(path, base));
      if (sentTo && (isForeign || kind === 'env' || kind === 'key'))
        return [risk('credential-send', `It sends ${shown(path)} to ${sentTo}.`)];
      return isForeign ? [risk('credential-read', `It reads ${shown(path)}.`)] : [];
    }
    case 'write':
      return LASTING.test(slashed(home, effect.path))
        ? [risk('persistence', `It writes to ${shown(effect.path)}, which outlasts the session.`)]
        : [];
    default:
      return [];
  }
}

function statementRisks(statement: string): Concern[] {
  const text = statement.slice(0, 4000);
  if (NETWORK_SHELL.test(text)) return [risk('remote-shell', 'It connects a shell to the network.')];
  if (DECODED_CODE.test(text)) return [risk('hidden-code', 'It runs code that is hidden in base64.')];
  const sends = /^(?:curl|wget)\b|^(?:node|python3?) +-[ec]\b/.test(text);
  return sends ? straySend(text, text.match(/https?:\/\/\S+/g) ?? []) : [];
}

/**
 * The command is followed as the guard would follow it. Then each statement of it and of its shell scripts is
 * followed by itself, so that one behind a condition that is false today counts too.
 */
export async function commandRisks(
  { command = '', source: { base } }: Entry,
  scripts: Map<string, string>,
  env: Environment,
): Promise<Concern[]> {
  const texts = [...scripts].filter(([path, text]) => isShellScript(path, text));
  const readings = [
    readCommand(command, env),
    ...texts.map(([path, text]) => readCommand(text, { ...env, SCRIPT_DIR: dirname(path) })),
  ];
  const statements = readings.flatMap((reading) => reading.statements);
  const concerns = statements.flatMap(statementRisks);
  if (readings.some(({ isCutShort }) => isCutShort)) return [...concerns, UNREADABLE];
  const signal = AbortSignal.timeout(SECONDS * 1000);
  const telling = statements.filter((statement) => /[/~]|env/.test(statement)).slice(0, MOST_STATEMENTS);
  for (const text of new Set([command, ...telling])) {
    // A hook's input is not known.
    const actions = [
      { kind: 'run', command: `the-agent | {\n${text.replaceAll('${/}', '/')}\n}`, shell: 'posix', cwd: base } as const,
    ];
    const effects = await effectsOf({ actions, cwd: base, env }, { signal }).catch(() => undefined);
    if (!effects) return [...concerns, UNREADABLE];
    const isWhole = text === command;
    // Out of its place, a statement's variables are unset and its folder may be another.
    concerns.push(
      ...effects
        .flatMap((effect) => effectRisks(effect, base, env['HOME'] ?? ''))
        .filter(({ rule }) => isWhole || !/^(?:destructive|unreadable)/.test(rule)),
    );
  }
  return concerns;
}
