import type { Check, CheckContext } from '../../policy/check.ts';
import { SECRET_IN_OUTPUT } from './secrets.rules.ts';

const inquire = async (context: CheckContext) => new (await import('./inquiry.ts')).Inquiry(context);

export const checks: Check[] = [
  {
    name: 'secrets in a prompt',
    stage: 'judge',
    moments: ['prompt'],
    run: async (context) => (await import('./prompts.ts')).judgePrompt(await inquire(context)),
  },
  {
    name: 'secrets in a call',
    stage: 'judge',
    moments: ['before-tool'],
    run: async (context) => (await import('./calls.ts')).judgeCall(await inquire(context)),
  },
  {
    name: 'secrets in output',
    stage: 'judge',
    moments: ['after-tool'],
    async run(context) {
      const inquiry = await inquire(context);
      const found = inquiry.isOn(SECRET_IN_OUTPUT) ? inquiry.secretsShown() : [];
      return found.length > 0 ? (await import('./output.ts')).judgeOutput(inquiry, found) : undefined;
    },
  },
];
