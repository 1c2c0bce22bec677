import { resolve } from 'node:path';
import type { Verdict } from '../../core/verdict.ts';
import { stateOf } from '../../secrets/files.ts';
import { realPath } from '../../workspace/project.ts';
import { exposure } from './exposure.ts';
import { type Inquiry, listSecrets } from './inquiry.ts';
import { SECRET_IN_PROMPT } from './secrets.rules.ts';

const MENTION = /(?<![\w@])@(?:"([^"\n]{1,1000})"|((?:\\ |\S){1,1000}))/g;
const MOST_MENTIONS = 200;

/** The paths that `@src/a.ts`, `@"a b.ts"`, `@a\ b.ts#L1-9` or `(@a.ts),` may mean. */
function mentionedPaths(prompt: string, cwd: string, home: string): string[] {
  const written = [...prompt.matchAll(MENTION)].flatMap(([, quoted, bare = '']) => {
    const path = (quoted ?? bare.replaceAll('\\ ', ' ')).replace(/#L?\d.*/, '');
    return [path, path.replace(/(?:'s|[,;:!?)\]}"'`]).*|\.$/, '')];
  });
  const paths = [...new Set(written)].filter((path) => path && !path.includes('\0')).slice(0, MOST_MENTIONS);
  return paths.map((path) =>
    realPath(
      resolve(
        cwd,
        path.replace(/^~(?=\/)/, () => home),
      ),
    ),
  );
}

export async function judgePrompt(inquiry: Inquiry): Promise<Verdict | undefined> {
  const { event, locations } = inquiry.context;
  const { prompt = '', files = [], cwd, agent } = event;
  const secrets = inquiry.scanner.secrets(prompt);
  if (secrets.length > 0) {
    return inquiry.object(
      SECRET_IN_PROMPT,
      `The prompt holds ${listSecrets(secrets)}.`,
      'Put the value in .env and name the variable in the prompt.',
    );
  }
  if (inquiry.isBlind) return undefined;
  // To Codex a mention is plain text.
  for (const path of [...files, ...(agent === 'codex' ? [] : mentionedPaths(prompt, cwd, locations.home))]) {
    // Only Gemini CLI sends the files of a folder. The others send its listing.
    if (stateOf(path).isFolder && agent !== 'gemini') continue;
    const holding = await exposure(inquiry, path, { skipsIgnored: true });
    if (!holding) continue;
    return inquiry.object(
      SECRET_IN_PROMPT,
      `The prompt would send along a file, and ${inquiry.describe(holding)}.`,
      'Name the file without the @, and the agent will be told how to read it with the secret hidden.',
    );
  }
  return undefined;
}
