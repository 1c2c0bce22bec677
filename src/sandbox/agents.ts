import { basename } from 'node:path';
import { agentSettings } from '../agents/settings/index.ts';
import { AGENT_NAMES, type AgentName, type Environment } from '../core/event.ts';

/** What an agent needs in order to work. Paths are relative to the home folder. */
interface Needs {
  /** Its model, and signing in. No telemetry and no updates. */
  domains: string[];
  /** Variables by which a person points it at another server. */
  addresses: string[];
  /** What it writes outside its settings folder. */
  state: string[];
  /** Its login, which no other agent gets to read. */
  credentials: string[];
}

export const NEEDS: Readonly<Record<AgentName, Needs>> = {
  claude: {
    domains: ['api.anthropic.com', 'console.anthropic.com', 'claude.ai', 'platform.claude.com'],
    addresses: ['ANTHROPIC_BASE_URL'],
    state: ['.claude.json'],
    credentials: ['.claude/.credentials.json', '.claude.json'],
  },
  codex: {
    domains: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
    addresses: ['OPENAI_BASE_URL'],
    state: [],
    credentials: ['.codex/auth.json'],
  },
  gemini: {
    domains: ['generativelanguage', 'cloudcode-pa', 'oauth2'].map((name) => `${name}.googleapis.com`),
    addresses: ['GOOGLE_GEMINI_BASE_URL', 'GOOGLE_VERTEX_BASE_URL'],
    state: [],
    credentials: ['.gemini/oauth_creds.json', '.gemini/.env'],
  },
  cursor: {
    domains: ['*.cursor.sh', 'cursor.com'],
    addresses: [],
    state: ['.config/cursor'],
    credentials: ['.config/cursor/auth.json'],
  },
  copilot: {
    domains: ['*.githubcopilot.com', 'api.github.com', 'github.com'],
    addresses: ['COPILOT_PROVIDER_BASE_URL'],
    state: [],
    credentials: ['.copilot/config.json'],
  },
};

export const agentRunBy = (program: string): AgentName | undefined =>
  AGENT_NAMES.find((name) => agentSettings[name].programs.includes(basename(program)));

/** Codex's own sandbox cannot always start inside another. Its `--sandbox` flag still has the last word. */
export function adapted([program = '', ...args]: readonly string[]): string[] {
  return [program, ...(agentRunBy(program) === 'codex' ? ['-c', 'sandbox_mode="danger-full-access"'] : []), ...args];
}

export function domainsOf(agent: AgentName, env: Environment): string[] {
  const urls = NEEDS[agent].addresses.flatMap((name) => URL.parse(env[name] ?? '') ?? []);
  const chosen = urls.map(({ hostname, port, protocol }) => `${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`);
  return [...NEEDS[agent].domains, ...chosen.filter((host) => !host.startsWith(':'))];
}
