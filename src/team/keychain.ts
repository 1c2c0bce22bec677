import { messageOf, UserError } from '../core/errors.ts';
import type { Membership } from './membership.ts';

/** A locked keychain may wait for a password that nobody is there to type. */
const PATIENCE_MILLISECONDS = 30_000;

const patience = () => AbortSignal.timeout(PATIENCE_MILLISECONDS);

async function entryFor(url: string) {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Left to itself it falls back on the kernel's keyring, which forgets at the next boot.
  return new AsyncEntry('gatehook', url, { linux: { store: 'secret-service' } });
}

/** Resolves to whether there is a keychain, and it took the token. */
export async function keepInKeychain(url: string, token: string): Promise<boolean> {
  try {
    await (await entryFor(url)).setPassword(token, patience());
    return true;
  } catch {
    return false;
  }
}

export async function tokenOf({ url, token }: Membership): Promise<string> {
  if (token !== undefined) return token;
  let kept: string | null;
  try {
    kept = await (await entryFor(url)).getPassword(patience());
  } catch (error) {
    throw new UserError(`the keychain cannot be read (${messageOf(error)}). Unlock it, or run \`gatehook login\`.`);
  }
  if (!kept) throw new UserError(`the keychain has no token for ${url}. Run \`gatehook login\`.`);
  return kept;
}

/** A keychain that cannot be reached must not keep a person from leaving. Resolves to whether the token is gone. */
export async function forgetToken({ url, token }: Membership): Promise<boolean> {
  try {
    if (token === undefined) await (await entryFor(url)).deleteCredential(patience());
    return true;
  } catch {
    return false;
  }
}
