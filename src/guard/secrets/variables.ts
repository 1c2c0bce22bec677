import type { Search } from '../../core/effect.ts';
import { envFileKind } from '../../secrets/env-files.ts';
import { secretVariables } from '../../secrets/own-values.ts';
import { isSecretName } from '../../workspace/secret-files.ts';
import { prints } from './exposure.ts';
import type { Inquiry } from './inquiry.ts';

/** The variables with a secret in them: this one, or with no name, all that `search` lets through. */
export function secretsAmong(inquiry: Inquiry, name: string | undefined, search: Search = {}): string[] {
  const { event, effects } = inquiry.context;
  const { scanner } = inquiry;
  if (name !== undefined) {
    const known = scanner.ownValues().filter(({ variable }) => variable === name);
    if (known.length > 0) return known.some((own) => !scanner.allows(own)) ? [name] : [];
    // The agent's shell reads start-up files, so it has variables that a hook does not see.
    return event.env[name] === undefined && isSecretName(name) ? [name] : [];
  }
  const loadsEnvFile = effects.some((effect) => effect.kind === 'read' && envFileKind(effect.path) === 'values');
  const shown = (loadsEnvFile ? scanner.ownValues() : secretVariables(event.env)).filter(
    (own) => !scanner.allows(own) && prints(search, [`${own.variable}=${event.env[own.variable] ?? own.value}`]),
  );
  return [...new Set(shown.map(({ variable }) => variable))];
}
