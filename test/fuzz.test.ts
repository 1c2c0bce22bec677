// Sound inputs for the project's own parsers, damaged by seeded mutations. A longer run: RUNS=20000 SEED=7 npm test fuzz
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { patchActions } from '../src/agents/patch.ts';
import { decode, undecodedEvent } from '../src/agents/decode.ts';
import { encode } from '../src/agents/encode.ts';
import { SqlScript } from '../src/shell/programs/sql/script.ts';
import { sharedWorkplace } from './guard/support.ts';

const parameters = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 150) };
vi.setConfig({ testTimeout: parameters.numRuns * 400 });
const check = (arbitrary, holds) => fc.assert(fc.asyncProperty(arbitrary, holds), parameters);
const place = sharedWorkplace();

const AWKWARD = [
  ...'\'"`\\$(){}[]<>|&;:=#%*?!@-+/.,^~ \t\n\r\0é🚫\uFEFF'.match(/./gsu),
  '$$',
  '$(',
  '/*',
  '--',
  '\r\n',
];

/** One of `texts` with pieces cut, repeated, or put in from the others. */
function mutated(texts: string[]) {
  const pieces = fc.constantFrom(...AWKWARD, ...new Set(texts.join(' ').match(/\S+/g)));
  const edit = fc.record({ at: fc.nat(), cut: fc.nat(12), piece: pieces, times: fc.constantFrom(0, 1, 1, 1, 2, 200) });
  return fc.tuple(fc.constantFrom(...texts), fc.array(edit, { maxLength: 6 })).map(([start, edits]) =>
    edits.reduce((text, { at, cut, piece, times }) => {
      const position = at % (text.length + 1);
      return text.slice(0, position) + piece.repeat(times) + text.slice(position + cut);
    }, start),
  );
}

test('a damaged patch still names the file that a whole last section deletes', () => {
  const patch = `*** Begin Patch
*** Add File: docs/a b.md
+new
*** Update File: src/a.ts
*** Move to: src/b.ts
@@ function f() {
 same
-old
+new
*** End of File
*** Delete File: old.txt`;
  return check(mutated([patch]), async (text) => {
    const actions = patchActions(`${text}\n*** Delete File: last.txt\n*** End Patch`, { cwd: '/app', env: {} });
    expect(actions.at(-1)).toEqual({ kind: 'delete', path: '/app/last.txt' });
  });
});

const payloads = join(import.meta.dirname, 'agents/payloads');

/** Every place in a JSON value, as a path of keys. */
const placesIn = (value): string[][] =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, item]) => [[key], ...placesIn(item).map((path) => [key, ...path])])
    : [];

test.each(['claude', 'codex', 'gemini', 'copilot'])('a payload of %s with any field changed gets a reply', (agent) => {
  const texts = readdirSync(join(payloads, agent)).map((name) => readFileSync(join(payloads, agent, name), 'utf8'));
  const changes = fc.array(fc.tuple(fc.nat(), fc.option(fc.jsonValue(), { nil: undefined })), { maxLength: 3 });
  const reshaped = fc.tuple(fc.constantFrom(...texts), changes).map(([text, edits]) => {
    const payload = JSON.parse(text);
    for (const [at, value] of edits) {
      const path = placesIn(payload).at(at % placesIn(payload).length);
      path.slice(0, -1).reduce((inner, key) => inner[key], payload)[path.at(-1)] = structuredClone(value);
    }
    return JSON.stringify(payload);
  });
  return check(fc.oneof(reshaped, mutated(texts)), async (payload) => {
    const call = { agent, payload, cwd: '/app', env: {} };
    let event;
    try {
      event = decode(call);
    } catch (error) {
      // Anything else is a slip of ours, and its message would mean nothing to the person.
      expect(error).not.toBeInstanceOf(TypeError);
      event = undecodedEvent(call);
    }
    expect([typeof event.sessionId, typeof event.cwd]).toEqual(['string', 'string']);
    const { stdout, stderr } = encode(event, { decision: 'deny', rule: 'some-rule', reason: 'No.' });
    if (stdout) JSON.parse(stdout);
    if (event.moment === 'before-tool') expect(stdout + stderr).toContain('some-rule');
  });
});

const SQL = [
  `BEGIN; DELETE FROM users WHERE id IN (SELECT id FROM old WHERE 1=1); UPDATE t SET a = 'it''s'; ROLLBACK;`,
  `/* a /* nested */ note */ WITH gone AS (DELETE FROM t RETURNING *) SELECT E'\\'', "a""b" FROM gone -- end`,
  `DO $body$ BEGIN EXECUTE 'DROP TABLE ' || name; END $body$;\n\\i more.sql\nSELECT 'TRUNCATE t' \\gexec`,
  'CREATE TRIGGER x AFTER INSERT ON t BEGIN DELETE FROM `log`; END; ALTER TABLE t DROP COLUMN c; /*!50000 DROP VIEW v */',
];

test.each(['postgres', 'mysql', 'sqlite'] as const)('damaged SQL is read as %s, and is harmless in quotes', (dialect) =>
  check(mutated(SQL), async (text) => {
    const after = new SqlScript(dialect);
    after.add(`DROP TABLE users; ${text}`);
    expect(after.losses).not.toEqual([]);
    const quoted = new SqlScript(dialect);
    const escaped = (dialect === 'mysql' ? text.replaceAll('\\', '\\\\') : text).replaceAll("'", "''");
    quoted.add(`INSERT INTO notes VALUES ('${escaped}');`);
    expect(quoted.losses).toEqual([]);
  }),
);

const MAKEFILE = `OUT ?= dist
DIRS := $(OUT) $(addprefix build/,a b) $(shell echo c)
LOOP = $(LOOP) \${DIRS:%=%/x}
export MODE += fast
define WIPE
rm -rf $(1)
endef
ifeq ($(OUT),dist)
-include other.mk Makefile
else
.DEFAULT_GOAL := clean
endif
.PHONY: all clean
all: clean all | order ; @echo $@ $< \\
\t$$HOME
clean::
\t-@$(call WIPE,$(DIRS)) && $(MAKE) -C . all
%.o: %.c
\t$(CC) $^`;

const JUSTFILE = `set shell := ["bash", "-c"]
out := "dist"
alias c := clean
all: clean (build "x")
    @echo {{out}}
[private]
clean dir=out *rest:
    #!/usr/bin/env bash
    rm -rf {{dir}} {{ rest }}`;

const WINDOWS = [
  `$p = "dist\\$env:NAME"; if (Test-Path $p) { Get-ChildItem @('a', 'b') -Recurse | % { Remove-Item $_ -Force } } <# c #>`,
  `set "A=dist" && for /d %%f in (a b) do (rd /s /q "%A%\\%%f" ^& del /f *.tmp) 2>nul || echo no > out.txt`,
];

const quote = (text) => `'${text.replaceAll('\0', '').replaceAll("'", String.raw`'\''`)}'`;

test.each([
  ['a make file', [MAKEFILE], (text) => `printf %s ${quote(text)} > Makefile; make all`],
  ['a just file', [JUSTFILE], (text) => `printf %s ${quote(text)} > justfile; just all`],
  ['PowerShell', WINDOWS, (text) => `pwsh -Command ${quote(text)}`],
  ['cmd', WINDOWS, (text) => `cmd /c ${quote(text)}`],
])('%s, however damaged, does not hide the command after it', (_name, texts, command) =>
  check(mutated(texts), async (text) => {
    const hazards = (await place.effects(`${command(text)}; npm publish`)).filter(({ kind }) => kind === 'hazard');
    expect(hazards.at(-1)?.rule).toMatch(/^(?:publish|command-limit)$/);
  }),
);
