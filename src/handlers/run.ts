import { mapText } from '../agents/fields.ts';
import { messageOf } from '../core/errors.ts';
import type { HandlerType } from '../policy/sections/handlers.ts';
import { markerOf, replaceSecrets, secretFinder } from '../secrets/redact.ts';
import type { Job, Means } from './job.ts';
import type { Said } from './reply.ts';

type Runner = (job: Job, means: Means) => Promise<Said>;

const RUNNERS: Record<HandlerType, () => Promise<{ run: Runner }>> = {
  command: () => import('./types/command.ts'),
  http: () => import('./types/http.ts'),
  mcp_tool: () => import('./types/mcp-tool.ts'),
  prompt: () => import('./types/prompt.ts'),
  agent: () => import('./types/agent.ts'),
};

/** The payload goes out with markers in the place of secrets. A rewritten input gets the secrets back. */
async function withoutSecrets(job: Job, means: Means, run: Runner): Promise<Said> {
  const hidden = new Map<string, string>();
  const secretsIn = secretFinder(job);
  const hide = (text: string) =>
    replaceSecrets(text, secretsIn(text), (secret) => {
      hidden.set(markerOf(secret), secret.value);
      return markerOf(secret);
    });
  const payload = mapText(job.payload, hide) as Job['payload'];
  const said = await run({ ...job, payload }, means);
  const restore = (text: string) => text.replace(/\[redacted [^\]]+\]/g, (marker) => hidden.get(marker) ?? marker);
  return { ...said, input: mapText(said.input, restore) as Said['input'] };
}

/** Never rejects: whatever goes wrong is the handler's failure. */
export async function runJob(job: Job, means: Means): Promise<Said> {
  try {
    const { run } = await RUNNERS[job.handler.type]();
    return await (job.handler.type === 'command' ? run(job, means) : withoutSecrets(job, means, run));
  } catch (error) {
    return { failure: messageOf(error) };
  }
}
