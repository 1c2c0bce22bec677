import type { RuleInfo } from '../../core/rule.ts';

const rule = (id: string, decision: RuleInfo['decision'], summary: string, details: string): RuleInfo => ({
  id,
  area: 'secrets',
  decision,
  summary,
  details,
});

export const SECRET_IN_PROMPT = rule(
  'secret-in-prompt',
  'ask',
  'A prompt, or a file that it mentions with `@`, holds a secret.',
  "It would reach the model's provider and stay in the transcript. Put it in `.env` and name the variable instead. " +
    '`gatehook approve` lets the same prompt through once.',
);

export const SECRET_READ = rule(
  'secret-read',
  'deny',
  'A call would show the model a secret from a file or a variable.',
  'Files are judged by their content, and a search by the lines that it would print. Using a secret without showing ' +
    'it passes. `gatehook secrets --redact FILE` prints the rest of the file.',
);

export const SECRET_WRITE = rule(
  'secret-write',
  'deny',
  'A call would put a secret into a file.',
  'An env file that git ignores passes, and so does a secret that the file holds already.',
);

export const REDACTED_WRITE = rule(
  'redacted-write',
  'deny',
  'A call would replace a secret with the marker that hid it.',
  'Writing a redacted copy back loses the real value. Change only the other lines, or move the secret out first with ' +
    '`gatehook secrets --extract FILE`.',
);

export const SECRET_SEND = rule(
  'secret-send',
  'ask',
  'A command, URL or MCP call would send a secret off the machine.',
  'This covers a secret spelled out in the call, an uploaded file that holds one, and an upload of the environment. ' +
    'Signing in with a variable, as in `-H "Authorization: Bearer $TOKEN"`, passes.',
);

export const SECRET_COMMIT = rule(
  'secret-commit',
  'deny',
  'A commit would add a secret to the history.',
  'The commit is worked out before it runs, with whatever the same command stages. Its message counts too. A secret ' +
    'that the file held in the last commit passes.',
);

export const SECRET_IN_OUTPUT = rule(
  'secret-in-output',
  'deny',
  "A tool's output holds a secret.",
  'It is redacted where the agent allows that. Elsewhere the person is told that the model has seen it.',
);

export const rules = [
  SECRET_IN_PROMPT,
  SECRET_READ,
  SECRET_WRITE,
  REDACTED_WRITE,
  SECRET_SEND,
  SECRET_COMMIT,
  SECRET_IN_OUTPUT,
];
