import { combine } from '../../core/verdict.ts';
import type { Check } from '../../policy/check.ts';
import { Inquiry } from './inquiry.ts';
import { judgeReads } from './reads.ts';
import { SECRET_COMMIT, SECRET_IN_OUTPUT } from './secrets.rules.ts';
import { judgeSends } from './sends.ts';
import { judgeWrites } from './writes.ts';

export const checks: Check[] = [
  {
    name: 'secrets in a prompt',
    stage: 'judge',
    moments: ['prompt'],
    run: async (context) => (await import('./prompts.ts')).judgePrompt(new Inquiry(context)),
  },
  {
    name: 'secrets in a call',
    stage: 'judge',
    moments: ['before-tool'],
    async run(context) {
      const inquiry = new Inquiry(context);
      const verdicts = [await judgeReads(inquiry), await judgeWrites(inquiry), judgeSends(inquiry)];
      const commits = context.effects.filter((effect) => effect.kind === 'commit');
      if (commits.length > 0 && inquiry.isOn(SECRET_COMMIT)) {
        verdicts.push(await (await import('./commits.ts')).judgeCommits(inquiry, commits));
      }
      return combine(verdicts);
    },
  },
  {
    name: 'secrets in output',
    stage: 'judge',
    moments: ['after-tool'],
    async run(context) {
      const inquiry = new Inquiry(context);
      const found = inquiry.isOn(SECRET_IN_OUTPUT) ? inquiry.scanner.secrets(context.event.result?.output ?? '') : [];
      return found.length > 0 ? (await import('./output.ts')).judgeOutput(inquiry, found) : undefined;
    },
  },
];
