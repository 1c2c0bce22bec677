// Records trust for Codex hooks through Codex's own app-server API (experimental), so that
// Codex computes the hashes and edits its config.toml itself. For tests, in a temporary home.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { assertLoopbackOnly, cleanEnv, clientBin, CODEX_OFFLINE } from './drive.ts';

/** Trusts the project and its hooks. Returns every hook and its `trustStatus`. */
export async function trustCodexHooks({ projectDir, home }) {
  assertLoopbackOnly();
  const CODEX_HOME = join(home, '.codex');
  mkdirSync(CODEX_HOME, { recursive: true });
  const child = spawn(clientBin('codex'), ['app-server', ...CODEX_OFFLINE.flatMap((c) => ['-c', c])], {
    cwd: projectDir,
    env: { ...cleanEnv(home), CODEX_HOME },
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: 120_000,
  });
  await once(child, 'spawn');
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);

  let lastId = 0;
  async function call(method, params) {
    send({ id: ++lastId, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const reply = JSON.parse(line.value);
      if (reply.id !== lastId || reply.method) continue;
      if (reply.error) throw new Error(`${method}: ${reply.error.message}`);
      return reply.result;
    }
    throw new Error(`codex app-server exited during ${method}`);
  }
  const list = async () => (await call('hooks/list', { cwds: [projectDir] })).data[0].hooks;
  const upsert = (keyPath, value) =>
    call('config/batchWrite', { edits: [{ keyPath, value, mergeStrategy: 'upsert' }], reloadUserConfig: true });

  try {
    await call('initialize', { clientInfo: { name: 'hook-test-rig', version: '1' } });
    send({ method: 'initialized' });
    await upsert('projects', { [projectDir]: { trust_level: 'trusted' } });
    const hooks = await list();
    await upsert('hooks.state', Object.fromEntries(hooks.map((h) => [h.key, { trusted_hash: h.currentHash }])));
    return await list();
  } finally {
    child.stdin.end();
    await closed;
  }
}
