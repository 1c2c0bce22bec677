import { secretKindOf } from './names.ts';
import type { Secret } from './secret.ts';

const ASSIGNED = /([A-Za-z][\w-]*)["']?\]?(?:: ?\w+)? *(?::?=|:|=>) *[bruf@]?["'`]?$/;
const SCHEME = /([a-z]+)[\w+]*:\/\/([^\s:/]*:)?$/i;

/** For a secret that has no telling name of its own. */
function nameByKind({ name }: Secret, before: string): string {
  if (name.endsWith(' in a URL')) {
    const [, scheme = 'http', user] = SCHEME.exec(before) ?? [];
    if (name.startsWith('signature')) return 'SAS_SIGNATURE';
    return user === undefined
      ? 'GIT_TOKEN'
      : `${scheme.replace(/^(postgres|redis|amqp|http|smtp|ftp).*/, '$1')}_PASSWORD`;
  }
  if (name === 'authorization header') return before.endsWith('Basic ') ? 'BASIC_AUTH' : 'API_TOKEN';
  if (name === 'signing key' && /\b(?:jwt|jsonwebtoken)\b/i.test(before)) return 'JWT_SECRET';
  if (name === 'generic secret') return 'APP_SECRET';
  if (name === 'JSON Web Token') return 'AUTH_TOKEN';
  return name.replace(/^value of /, '').replace(/ (?:personal access|fine-grained) /, ' ');
}

/** After the name that the secret is assigned to, or else after its kind. */
export function suggestVariable(secret: Secret, text: string): string {
  const before = text.slice(Math.max(0, secret.start - 100), secret.start);
  const assigned = ASSIGNED.exec(before)?.[1] ?? '';
  // A shell has its own use for `PWD`.
  const isPlain = /^(?:pwd?|pass|key|auth)$/i.test(assigned);
  const isTelling =
    secretKindOf(assigned) && !isPlain && (secret.evidence === 'shape' || /[_-]|[a-z][A-Z]/.test(assigned));
  const name = isTelling ? assigned.replace(/([a-z\d])([A-Z])/g, '$1_$2') : nameByKind(secret, before);
  return name.replace(/\W+/g, '_').replace(/^\d/, '_$&').toUpperCase();
}
