import { expect, test } from 'vitest';
import { actionsOf, PROJECT } from './support.ts';

const PATCH = `*** Begin Patch
*** Add File: docs/new file.md
+# New
+
+*** Delete File: not a header
*** Update File: src/a.ts
*** Move to: src/b.ts
@@ function a() {
 keep
-old
+new

 *** Delete File: context
@@
+last
*** End of File
*** Delete File: /srv/gone.txt
*** End Patch`;

const inFolder = (folder) => [
  { kind: 'write', path: `${folder}/docs/new file.md`, content: '# New\n\n*** Delete File: not a header\n' },
  {
    kind: 'edit',
    path: `${folder}/src/a.ts`,
    movedTo: `${folder}/src/b.ts`,
    replacements: [
      { from: 'keep\nold\n\n*** Delete File: context\n', to: 'keep\nnew\n\n*** Delete File: context\n' },
      { from: '', to: 'last\n' },
    ],
  },
  { kind: 'delete', path: '/srv/gone.txt' },
];

const patch = (command) => actionsOf('codex', 'apply_patch', { command });
const shell = (command) => actionsOf('codex', 'Bash', { command });
const run = (command) => ({ kind: 'run', command, shell: 'posix', cwd: PROJECT });

test.each([
  ['as it is', PATCH],
  ['with a final newline', `${PATCH}\n`],
  ['with CRLF', PATCH.replaceAll('\n', '\r\n')],
  ['with a padded header', PATCH.replace('*** Add File: docs/new file.md', '  $& ')],
  ['wrapped in a here-document', `<<'EOF'\n${PATCH}\nEOF\n`],
])('a patch has one action for each file, %s', (_, text) => {
  expect(patch(text)).toEqual(inFolder(PROJECT));
});

test('a patch that names no file is malformed', () => {
  expect(() => patch('--- a\n+++ b\n')).toThrow('the patch has no');
});

test.each([
  [`apply_patch <<'EOF'\n${PATCH}\nEOF\n`, PROJECT],
  [`applypatch << "END"\n${PATCH}\nEND`, PROJECT],
  [`apply_patch <<EOF\n${PATCH}\nEOF`, PROJECT],
  [`cd web && apply_patch <<'EOF'\n${PATCH}\nEOF`, `${PROJECT}/web`],
  [`cd 'my web' && apply_patch <<'EOF'\n${PATCH}\nEOF`, `${PROJECT}/my web`],
])('a lone here-document is the patch itself: %#', (command, folder) => {
  expect(shell(command)).toEqual(inFolder(folder));
});

test.each([
  `apply_patch <<'EOF'\n${PATCH}\nEOF\nrm notes.md\n`,
  `apply_patch <<'EOF'\n${PATCH}\nEOF\nrm notes.md\nEOF`,
  `rm notes.md; apply_patch <<'EOF'\n${PATCH}\nEOF`,
  `apply_patch <<'EOF' && rm notes.md\n${PATCH}\nEOF`,
  `apply_patch <<EOF\n${PATCH}\n$(rm notes.md)\nEOF`,
  `apply_patch '${PATCH}'`,
])('a command cannot hide beside a patch: %#', (command) => {
  expect(shell(command)).toEqual([run(command), ...inFolder(PROJECT)]);
});

test.each([`cat > notes.md <<'EOF'\n${PATCH}\nEOF`, 'grep -r apply_patch .', "apply_patch <<'EOF'\nnothing\nEOF"])(
  'text about patches is only a command: %#',
  (command) => expect(shell(command)).toEqual([run(command)]),
);
