// Runs a real agent client, non-interactively, against the scripted mock model.
// Writes no hook configuration: install hooks into `projectDir` or `home` first.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { startMockModel } from './mock-model.ts';

const API_KEY = 'dummy-key-for-the-mock-model';

export const CODEX_OFFLINE = [
  'check_for_update_on_startup=false',
  'analytics.enabled=false',
  'feedback.enabled=false',
  'otel.metrics_exporter="none"',
  'features.plugins=false',
  'features.apps=false',
];

// `permissions` pre-approves the scripted tools, so that only a hook can stop them.
const CLIENTS = {
  claude: {
    permissions: ['--permission-mode', 'manual', '--allowedTools', 'Bash,Write,Edit,Read'],
    launch: ({ url, model = 'claude-sonnet-4-5', prompt, flags, resume }) => ({
      args: ['-p', ...(prompt ? [prompt] : []), '--model', model].concat(
        ['--output-format', 'stream-json', '--verbose', '--include-hook-events'],
        flags,
        resume ? ['--resume', resume] : [],
      ),
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: API_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_TELEMETRY: '1',
        DISABLE_ERROR_REPORTING: '1',
        DISABLE_AUTOUPDATER: '1',
      },
    }),
  },

  codex: {
    permissions: ['--sandbox', 'workspace-write', '-c', 'approval_policy="never"'],
    launch({ url, model = 'gpt-5.5', prompt, flags, resume, home }) {
      mkdirSync(join(home, '.codex'), { recursive: true });
      const config = [
        'model_provider="mock"',
        `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_API_KEY",wire_api="responses",request_max_retries=0,stream_max_retries=0}`,
        ...CODEX_OFFLINE,
      ];
      return {
        args: ['exec', '--json', '--skip-git-repo-check', '--model', model].concat(
          config.flatMap((c) => ['-c', c]),
          flags,
          resume ? ['resume', resume] : [],
          prompt,
        ),
        env: { CODEX_HOME: join(home, '.codex'), MOCK_API_KEY: API_KEY },
      };
    },
  },

  gemini: {
    permissions: ['--approval-mode', 'yolo'],
    launch({ url, model = 'gemini-2.5-pro', prompt, flags, resume, home }) {
      // These have no flag, so they are merged into the temporary home's settings.
      const file = join(home, '.gemini', 'settings.json');
      const s = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
      s.security = { ...s.security, auth: { selectedType: 'gemini-api-key' } };
      s.general = { ...s.general, enableAutoUpdate: false, enableAutoUpdateNotification: false };
      s.privacy = { usageStatisticsEnabled: false };
      s.telemetry = { enabled: false };
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, JSON.stringify(s, null, 2));
      return {
        args: [
          '-p',
          prompt,
          '--model',
          model,
          '--output-format',
          'stream-json',
          ...flags,
          ...(resume ? ['--resume', resume] : []),
        ],
        env: {
          GOOGLE_GEMINI_BASE_URL: url,
          GEMINI_API_KEY: API_KEY,
          GEMINI_CLI_TRUST_WORKSPACE: 'true',
        },
      };
    },
  },

  copilot: {
    permissions: ['--allow-all-tools', '--allow-all-paths'],
    launch: ({ url, model = 'claude-sonnet-4.5', prompt, flags, resume }) => ({
      args: ['-p', prompt, '--output-format', 'json', ...flags, ...(resume ? [`--resume=${resume}`] : [])],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_TYPE: model.startsWith('gpt') ? 'openai' : 'anthropic',
        COPILOT_PROVIDER_WIRE_API: 'responses',
        COPILOT_PROVIDER_BASE_URL: url,
        COPILOT_PROVIDER_API_KEY: API_KEY,
        COPILOT_MODEL: model,
        COPILOT_ALLOW_ALL: 'true', // which also trusts the folder
        COPILOT_CACHE_HOME: join(process.env.GATEHOOK_E2E_CLIENTS, '../../copilot-cache'), // where it unpacks itself
      },
    }),
  },
};

/** Our own pinned copy of a client, which run.sh installs. */
export const clientBin = (agent) => join(process.env.GATEHOOK_E2E_CLIENTS, agent);

/** The whole environment a client gets. Nothing is inherited from the caller. */
export function cleanEnv(home) {
  const TMPDIR = join(home, 'tmp'); // Codex skips its PATH aliases if its home is under TMPDIR
  mkdirSync(TMPDIR, { recursive: true });
  return { PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter), HOME: home, TMPDIR };
}

export function assertLoopbackOnly() {
  if (
    Object.values(networkInterfaces())
      .flat()
      .some((address) => !address.internal)
  ) {
    throw new Error('This process can reach a network. Run it with test/e2e/run.sh.');
  }
}

async function run(bin, args, { timeoutMs, ...options }) {
  const child = spawn(bin, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const result = { timedOut: false, stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (s) => (result[name] += s));
  const timer = setTimeout(() => {
    result.timedOut = true;
    try {
      process.kill(-Number(child.pid), 'SIGKILL');
    } catch {} // already gone; a descendant is holding the pipes
    child.stdout.destroy();
    child.stderr.destroy();
  }, timeoutMs);
  const [exitCode] = await once(child, 'close').finally(() => clearTimeout(timer));
  return { exitCode, ...result };
}

function jsonLines(text) {
  return text.split('\n').flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

/** test/e2e/README.md lists the options and the result. */
export async function drive({
  agent,
  projectDir,
  home,
  steps = [],
  prompt = 'Do the task.',
  model,
  resume,
  permissions,
  args = [],
  env = {},
  wrap = [],
  timeoutMs = 180_000,
}) {
  assertLoopbackOnly();
  const client = CLIENTS[agent];
  const mock = await startMockModel({ agent, steps, projectDir });
  try {
    const flags = [...(permissions ?? client.permissions), ...args];
    const launch = client.launch({ url: mock.url, model, prompt, flags, resume, home });
    const [file, ...words] = [
      ...(typeof wrap === 'function' ? wrap(mock.url) : wrap),
      clientBin(agent),
      ...launch.args,
    ];
    const result = await run(file, words, {
      cwd: projectDir,
      env: { ...cleanEnv(home), ...launch.env, ...env },
      timeoutMs,
    });
    if (mock.errors.length) throw mock.errors[0];
    const events = jsonLines(result.stdout);
    const sessionId = events.map((e) => e.session_id ?? e.thread_id ?? e.sessionId).find(Boolean);
    return { ...result, transcript: mock.transcript, turns: mock.turns, sessionId, events, requests: mock.requests };
  } finally {
    await mock.close();
  }
}
