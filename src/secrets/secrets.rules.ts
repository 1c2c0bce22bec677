import type { RuleInfo } from '../core/rule.ts';

export const rules: RuleInfo[] = [
  {
    id: 'hardcoded-secret',
    area: 'secrets',
    decision: 'deny',
    summary: 'A file holds a token, a password or a private key.',
    details:
      'Everyone who can read the repository can use the secret, and git keeps it after it is removed. Read it from the ' +
      'environment: `gatehook secrets --extract FILE` moves it to `.env`. If it is no secret, add its fingerprint to ' +
      '`secrets.allow`.',
  },
];
