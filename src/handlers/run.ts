import { mapText, replaceIn, textIn } from '../agents/fields.ts';
import { messageOf } from '../core/errors.ts';
import type { HandlerType } from '../policy/sections/handlers.ts';
import { markerOf, markersFor, replaceSecrets, secretFinder } from '../secrets/redact.ts';
import { secretsByName } from '../secrets/structured.ts';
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
  const secretsIn = secretFinder(job);
  // Some secrets show in no single string: a key as a list of lines, or a value that only its name tells.
  const whole = textIn(job.payload);
  const markers = markersFor([...secretsIn(whole), ...secretsByName([job.payload, job.structure], whole, secretsIn)]);
  const hidden = new Map(markers.map(({ from, to }) => [to, from]));
  const hide = (text: string) =>
    replaceSecrets(text, secretsIn(text), (secret) => {
      hidden.set(markerOf(secret), secret.value);
      return markerOf(secret);
    });
  const payload = mapText(replaceIn(job.payload, markers), hide) as Job['payload'];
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
