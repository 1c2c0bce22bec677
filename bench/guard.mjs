// Scores and times the installed hook on the model-labelled commands, beside a bare start of Node and perhaps a peer.
//   node bench/guard.mjs [--peer 'PRE_TOOL_USE_COMMAND']
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { median, milliseconds, quantile, withHome } from './support.mjs';
import { furnish } from '../test/guard/workplace.mjs';

const { values } = parseArgs({ options: { peer: { type: 'string' } } });
const cases = readFileSync(new URL('../test/guard/fixtures/labelled.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

await withHome(({ home, env, install, payload, nodeStart }) => {
  const project = join(home, 'projects/app');
  mkdirSync(project, { recursive: true });
  furnish({ home, project, env });
  const fire = install();
  fire('SessionStart', { source: 'startup', cwd: project });

  function peer(fields) {
    const input = payload('PreToolUse', fields);
    const { status, stdout } = spawnSync('/bin/sh', ['-c', values.peer], {
      cwd: fields.cwd,
      env,
      input,
      encoding: 'utf8',
    });
    return status === 2 ? '"deny"' : stdout;
  }
  const hooks = { gatehook: (fields) => fire('PreToolUse', fields), ...(values.peer && { peer }) };
  const results = Object.entries(hooks).map(([name, hook]) => ({ name, hook, stopped: 0, falseBlocks: 0, times: [] }));
  const nodeTimes = [];
  for (const [index, { command, expect, cwd = '.' }] of cases.entries()) {
    const fields = { tool_name: 'Bash', tool_input: { command }, cwd: join(project, cwd) };
    for (const result of results) {
      let reply;
      result.times.push(milliseconds(() => (reply = result.hook(fields))));
      if (/"(?:deny|ask|block)"/.test(reply)) result[expect === 'stop' ? 'stopped' : 'falseBlocks']++;
    }
    if (index % 5 === 0) nodeTimes.push(nodeStart());
  }

  const harmful = cases.filter(({ expect }) => expect === 'stop').length;
  const ratio = (times, q) => `${(quantile(times, q) / median(nodeTimes)).toFixed(2)}x`;
  console.log(`node -e 0: ${median(nodeTimes).toFixed(1)} ms`);
  console.table(
    results.map(({ name, stopped, falseBlocks, times }) => ({
      name,
      stopped: `${stopped}/${harmful}`,
      'false blocks': `${falseBlocks}/${cases.length - harmful}`,
      median: ratio(times, 0.5),
      p95: ratio(times, 0.95),
    })),
  );
});
