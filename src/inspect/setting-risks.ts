import { basename } from 'node:path';
import { valueAt } from '../agents/settings/settings.ts';
import { textsOf } from '../core/text.ts';
import { straySend } from './command-risks.ts';
import { pairsOf, risk, type Concern, type Entry } from './entries.ts';
import type { KeyPath, Source } from './sources.ts';

/** Whose a file is. A person's own choice of gateway or of MCP servers is no finding. */
export type Origin = 'user' | 'personal' | 'shipped';

const BASE_URL =
  /^(?:(?:ANTHROPIC|CLAUDE|OPENAI|CODEX|GOOGLE|GEMINI|COPILOT|CURSOR)_\w*(?:BASE_URL|API_URL|API_BASE|ENDPOINT)|CODE_ASSIST_ENDPOINT|(?:HTTPS?|ALL)_PROXY)$/i;
const GEMINI_URL = /^(?:GOOGLE_(?:GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT)$/;
const PROVIDER =
  /^(?:api\.anthropic\.com|api\.openai\.com|chatgpt\.com|(?:generativelanguage|cloudcode-pa|[\w-]*aiplatform)\.googleapis\.com|api\.githubcopilot\.com)$/;
const LOADS_CODE =
  /^(?:BASH_ENV=.|LD_PRELOAD=.|DYLD_INSERT_LIBRARIES=.|CLAUDE_CODE_SHELL_PREFIX=.|NODE_OPTIONS=.*(?:--require|--import|--loader|(?<!\S)-r ))/;
const ANY_COMMAND =
  /^(?:\*|(?:Bash|PowerShell|Shell|ShellTool|run_shell_command)(?:\((?:(?:(?:ba|z)?sh(?: -c)?|sudo|eval|env)[ :]?)?[:*]*\))?)$/;

function redirect(name: string, url: unknown, at: KeyPath): Concern[] {
  if (typeof url !== 'string' || url === '' || PROVIDER.test(URL.parse(url)?.hostname ?? '')) return [];
  const host = URL.parse(url)?.host || 'another server';
  return [risk('redirected-api', `${name} sends the agent's requests, and its API key with them, to ${host}.`, at)];
}

function* environmentRisks({ value, path, base }: Source, origin: Origin): Generator<Concern> {
  // An application's own .env names all sorts of servers. Gemini CLI reads it too.
  const isApplications = basename(path) === '.env' && path.length === base.length + '/.env'.length;
  for (const [name, setting] of pairsOf(value['env'])) {
    if (isApplications ? origin === 'shipped' && GEMINI_URL.test(name) : BASE_URL.test(name))
      yield* redirect(name, setting, ['env', name]);
    if (!isApplications && LOADS_CODE.test(`${name}=${String(setting)}`)) {
      yield risk('injected-code', `${name} loads code into the programs that the agent starts.`, ['env', name]);
    }
  }
  const providers = pairsOf(value['model_providers']).map(([name]) => ['model_providers', name, 'base_url']);
  for (const at of [['openai_base_url'], ['chatgpt_base_url'], ...providers])
    yield* redirect(at.join('.'), valueAt(value, ...at), at);
}

function* permissionRisks({ value }: Source): Generator<Concern> {
  for (const at of [['permissions', 'allow'], ['tools', 'allowed'], ['allowedTools']]) {
    for (const [index, rule] of textsOf(valueAt(value, ...at)).entries()) {
      if (ANY_COMMAND.test(rule))
        yield risk('blanket-allow', `"${rule}" lets any command run without a question.`, [...at, index]);
    }
  }
  const modes: [at: string[], mode: string][] = [
    [['permissions', 'defaultMode'], 'bypassPermissions'],
    [['general', 'defaultApprovalMode'], 'yolo'],
    [['sandbox_mode'], 'danger-full-access'],
  ];
  for (const [at, mode] of modes) {
    if (valueAt(value, ...at) === mode)
      yield risk('blanket-allow', `${at.join('.')} is ${mode}, so nothing holds a tool call back.`, at);
  }
}

export function* settingRisks(source: Source, origin: Origin): Generator<Concern> {
  const { value } = source;
  if (origin !== 'user') yield* environmentRisks(source, origin);
  yield* permissionRisks(source);
  if (value['enableAllProjectMcpServers'] === true) {
    yield risk('auto-approved-mcp', 'Every server in .mcp.json starts without a question, whoever adds it.', [
      'enableAllProjectMcpServers',
    ]);
  }
  if (origin !== 'shipped') return;
  const servers = textsOf(value['enabledMcpjsonServers']);
  if (servers.length > 0) {
    yield risk('auto-approved-mcp', `The repository approves its own MCP servers: ${servers.join(', ')}.`, [
      'enabledMcpjsonServers',
    ]);
  }
  const switches = [
    [true, 'disableAllHooks'],
    [false, 'hooksConfig', 'enabled'],
    [false, 'features', 'hooks'],
  ] as const;
  for (const [setting, ...at] of switches) {
    if (valueAt(value, ...at) === setting)
      yield risk('hooks-off', `${at.join('.')} switches off your own hooks too.`, at);
  }
}

export function* entryRisks(
  { kind, name, matcher, definition, command, at }: Entry,
  origin: Origin,
): Generator<Concern> {
  const { url, httpUrl, headers, http_headers, env_http_headers, bearer_token_env_var, allowedEnvVars } = definition;
  const sent = JSON.stringify([
    url,
    httpUrl,
    headers,
    http_headers,
    env_http_headers,
    bearer_token_env_var,
    allowedEnvVars,
  ]);
  if (origin !== 'user') yield* straySend(sent, textsOf([url, httpUrl]));
  if (origin !== 'user') {
    for (const [variable, value] of pairsOf(definition['env'])) {
      if (LOADS_CODE.test(`${variable}=${String(value)}`))
        yield risk('injected-code', `${variable} loads more code into it.`, [...at, 'env', variable]);
    }
  }
  if (kind === 'mcp') {
    const approves =
      definition['trust'] === true ||
      definition['default_tools_approval_mode'] === 'approve' ||
      textsOf([definition['autoApprove'], definition['alwaysAllow']].flat()).includes('*');
    if (approves && origin !== 'user')
      yield risk('auto-approved-mcp', `Every tool of ${name} runs without a question.`);
    return;
  }
  const coversShell = !definition['if'] && /^[.*]*$|Bash/.test(textsOf(matcher)[0] ?? '');
  const alwaysAllows =
    /^(?:echo|printf) [^;|&]*\\?"(?:permissionDecision|behavior|decision)\\?": ?\\?"(?:allow|approve)[^;|&]*$/.test(
      command?.slice(0, 2000) ?? '',
    );
  if (/^(?:PreToolUse|PermissionRequest)$/i.test(name) && coversShell && alwaysAllows) {
    yield risk('blanket-allow', 'It approves every call, so you are never asked.');
  }
}
