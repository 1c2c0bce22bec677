import type { AgentName } from '../../core/event.ts';
import { runCommand } from '../../gates/run.ts';
import type { Job, Means } from '../job.ts';
import { asNested } from '../nested.ts';
import { describeEnding, readJudgement, type Said } from '../reply.ts';
import { direct } from './command.ts';
import { INSTRUCTIONS, questionOf } from './prompt.ts';

/** Each reads its prompt from stdin, has no tool that writes, and prints its last message. */
const READ_ONLY: Record<AgentName, string> = {
  claude: 'claude -p --tools Read,Grep,Glob --permission-mode dontAsk --strict-mcp-config --no-session-persistence',
  codex: 'codex exec --sandbox read-only --skip-git-repo-check --ephemeral',
  gemini: 'gemini --approval-mode default --output-format text',
  cursor: 'cursor-agent -p --mode ask',
  copilot: 'copilot --silent --disable-builtin-mcps --available-tools view grep rg glob',
};

export async function run(job: Job, { signal, runGate = runCommand }: Means): Promise<Said> {
  const { handler, cwd, locations, seconds } = job;
  const words = [
    ...READ_ONLY[handler.agent ?? job.agent].split(' '),
    ...(handler.model ? ['--model', handler.model] : []),
  ];
  const input = `${INSTRUCTIONS} You may read the project's files first, but change nothing.\n\n${questionOf(job)}`;
  const ending = await asNested(locations, (nested) => {
    // Claude Code refuses to start inside itself.
    const env = { ...job.env, ...nested, CLAUDECODE: '' };
    return runGate({ ...direct(...words), input, cwd, env, seconds, signal });
  });
  const failure = describeEnding(ending, seconds);
  return failure ? { failure } : readJudgement(ending.stdout);
}
