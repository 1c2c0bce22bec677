import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playAgent } from '../support/hook.ts';
import { workingProject } from './support.ts';

function emptyObjects({ store }) {
  for (const entry of fs.readdirSync(store.path('git/objects'), { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    fs.rmSync(path);
    fs.writeFileSync(path, '');
  }
}

test('the first checkpoint after a power cut is whole', async () => {
  const home = workingProject();
  await home.opaque();
  emptyObjects(home);
  const afterRestart = playAgent(home, { relay: true });
  const reply = await afterRestart.call('Bash', { command: './tool' }, () => home.remove('notes/ideas.md'));
  expect(reply.message).toContain('removed uncommitted work: notes/ideas.md');
  home.undo('--yes');
  expect(home.read('notes/ideas.md')).toBe('# Ideas\nthe only copy\n');
});

test('a checkpoint that is damaged during its call is named, and the next is whole', async () => {
  const home = workingProject();
  const reply = await home.opaque(() => {
    emptyObjects(home);
    home.remove('notes/ideas.md');
  });
  expect(reply.message).toMatch(/checkpoint \w+ cannot be read .*damaged.*undo cannot take this call back/);
  expect(home.gatehook('undo', '--yes').stderr).toMatch(
    /cannot be read: its stored content is damaged.*\n.*no call whose checkpoint can be read has changed any file/,
  );
  await home.opaque(() => home.remove('data/app.db'));
  home.undo('--yes');
  expect(home.read('data/app.db')).toBe('SQLite format 3\0the only copy');
});
