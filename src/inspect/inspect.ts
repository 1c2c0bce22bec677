import type { Environment } from '../core/event.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import { Pins } from '../policy/pins.ts';
import { redactSecrets } from '../secrets/redact.ts';
import { scan } from '../secrets/scan.ts';
import { locator } from '../secrets/text.ts';
import type { Locations } from '../state/locations.ts';
import { runGit } from '../workspace/git.ts';
import { slashed } from '../workspace/paths.ts';
import { findProject, realPath, type Project } from '../workspace/project.ts';
import { commandRisks } from './command-risks.ts';
import { placeVariables, readCommand, withTheirScripts } from './command.ts';
import { entriesIn, mistake, risk, whatOf, whenOf, type Concern, type Entry } from './entries.ts';
import { commandMistakes, fileMistakes, hookMistakes } from './mistakes.ts';
import { changeIn, isGatehooks, isPinned, pinnableOf, policyPinnables, removedSince } from './pinning.ts';
import { entryRisks, settingRisks, type Origin } from './setting-risks.ts';
import { sourcesIn, type Source } from './sources.ts';

export interface Inspection {
  runs: {
    file: string;
    line: number;
    agent: string;
    kind: Entry['kind'];
    when: string;
    what: string;
    gatehook: boolean;
  }[];
  findings: { file: string; line: number; kind: Concern['kind']; rule: string; message: string }[];
}

async function originOf({ path, base }: Source, project: Project, home: string, env: Environment): Promise<Origin> {
  if (base === home) return 'user';
  if (!project.git || !/\.local\.json$|\.env$/.test(path)) return 'shipped';
  const { status } = await runGit(['ls-files', '--error-unmatch', '--', path], { cwd: project.root, env });
  return status === 1 ? 'personal' : 'shipped';
}

async function entryConcerns(entry: Entry, origin: Origin, home: string, PATH: string | undefined): Promise<Concern[]> {
  const concerns = [...entryRisks(entry, origin), ...(entry.kind === 'hook' ? hookMistakes(entry) : [])];
  if (entry.command === undefined) return concerns;
  const env = { ...placeVariables(entry.source.base, home), PATH };
  // The user's hooks run in whichever project is open, except Cursor's.
  const elsewhere = {
    CLAUDE_PROJECT_DIR: undefined,
    GEMINI_PROJECT_DIR: undefined,
    CURSOR_PROJECT_DIR: undefined,
    PWD: entry.source.agent === 'cursor' ? `${home}/.cursor` : undefined,
  };
  const reading = readCommand(entry.command, origin === 'user' ? { ...env, ...elsewhere } : env);
  const scripts = withTheirScripts(
    reading.scripts.map(({ path }) => path),
    env,
  );
  const risks = await commandRisks(entry, scripts, env);
  // To fetch a credential is what these are for.
  const isExpected = ({ rule }: Concern) =>
    rule === 'credential-read' && origin !== 'shipped' && entry.kind === 'helper';
  return [...concerns, ...risks.filter((each) => !isExpected(each)), ...commandMistakes(entry, reading, scripts)];
}

function secretsIn({ text, path }: Source): [line: number, Concern][] {
  const found =
    path.endsWith('.env') || path.endsWith('.md')
      ? []
      : scan(text).filter(({ evidence, madeUp }) => evidence !== 'shape' && evidence !== 'url' && !madeUp);
  return found.map(({ start, name }) => [
    locator(text)(start).line,
    risk('secret-in-config', `It holds a ${name}. Name an environment variable instead.`),
  ]);
}

/** Reads what agents would run in a folder, and runs none of it. */
export async function inspect(folder: string, locations: Locations, env: Environment): Promise<Inspection> {
  const [top, home] = [realPath(folder), realPath(locations.home)];
  const project = findProject(top);
  const pins = new Pins(project, locations);
  const isRoot = top === project.root;
  const { runs, findings }: Inspection = { runs: [], findings: [] };
  const clean = (text: string) => redactSecrets(text, { root: top, env });
  const report = (file: string, line: number, { kind, rule, message }: Concern) => {
    const finding = { file, line, kind, rule, message: clean(message) };
    if (!findings.some((other) => JSON.stringify(other) === JSON.stringify(finding))) findings.push(finding);
  };
  const changed = (how: string) => risk('changed-since-trust', `${how} since \`gatehook trust\`.`);

  const lineNaming = (scripts: string[]) =>
    runs.find(({ file, what }) => file === 'gatehook.yaml' && scripts.some((script) => what.includes(script)))?.line ??
    1;

  const present = [];
  for (const source of await sourcesIn(top, home, true)) {
    const file = slashed(top, source.path);
    const origin = await originOf(source, project, home, env);
    if (source.broken)
      report(file, source.broken.line, mistake('broken-file', `${source.broken.why}, so nothing in it takes effect.`));
    for (const concern of [...settingRisks(source, origin), ...fileMistakes(source)])
      report(file, source.lineOf(concern.at ?? []), concern);
    for (const [line, concern] of origin === 'shipped' ? secretsIn(source) : []) report(file, line, concern);

    for (const entry of entriesIn(source)) {
      const gatehook = isGatehooks(entry, locations);
      const line = source.lineOf(entry.at);
      runs.push({
        file,
        line,
        agent: source.agent,
        kind: entry.kind,
        when: clean(whenOf(entry)),
        what: clean(whatOf(entry)),
        gatehook,
      });
      const concerns = gatehook ? [] : await entryConcerns(entry, origin, home, env['PATH']);
      for (const concern of concerns) report(file, concern.at ? source.lineOf(concern.at) : line, concern);
      if (!isRoot || !pins.coverAgents || !isPinned(entry, top, locations)) continue;
      const item = pinnableOf(entry, top, home);
      present.push(item);
      const change = changeIn(item, pins);
      if (change) report(file, line, changed(pins.has(item.id) ? change : `It is ${change}`));
    }
  }
  if (isRoot) {
    for (const { file, label } of removedSince(pins, present, top))
      report(file, 1, changed(`"${label}" was changed or taken out`));
    for (const item of policyPinnables((await loadPolicy(project, locations)).policy, top, home)) {
      const change = pins.has(item.id) && changeIn(item, pins);
      if (change) report('gatehook.yaml', lineNaming(Object.keys(item.scripts)), changed(change));
    }
  }
  return { runs, findings };
}
