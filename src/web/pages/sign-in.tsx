import type { Identity } from '../../team/api.ts';
import { saveToken, send, useAction } from '../api.ts';
import { Problem, submitted } from '../parts/basics.tsx';

async function signIn(token: string): Promise<void> {
  if (!/^[!-~]+$/.test(token)) throw new Error('That is not a token.');
  const { role } = (await (await send('GET', 'v1/me', undefined, token)).json()) as Identity;
  if (role === 'agent') throw new Error("That is an agent's token. The dashboard needs an approver's or an admin's.");
  saveToken(token);
}

export function SignIn() {
  const { run, busy, error } = useAction();
  return (
    <main class="centred">
      <form class="card sign-in" onSubmit={submitted((field) => run(() => signIn(field('token'))))}>
        <img src="icon.svg" alt="" width="44" height="44" />
        <h1>Sign in to gatehook</h1>
        <label>
          Token
          <input name="token" type="password" autocomplete="current-password" required autofocus />
        </label>
        <Problem text={error} />
        <button class="primary" disabled={busy}>
          Sign in
        </button>
        <p class="muted">
          <code>gatehook serve</code> prints the first admin's token. <code>gatehook ui</code> prints a link that signs
          you in.
        </p>
      </form>
    </main>
  );
}
