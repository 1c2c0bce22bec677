import * as z from 'zod';
import { ProjectAnalyzer } from '../../src/analysis/analyzer.ts';
import { architecture } from '../../src/policy/sections/architecture.ts';
import { writeFiles } from '../support/home.ts';
import { analyzeFiles, SETTINGS, temporaryProject } from './support.ts';

/** Where `domain/` imports `web/`, or the library. */
export async function forbidding(files, library) {
  const written = {
    layers: { web: 'web/**', domain: 'domain/**' },
    forbid: [{ from: 'domain', to: 'web', packages: [library] }],
  };
  const inForce = architecture.apply(architecture.defaults, architecture.schema(z).parse(written), false);
  const { findings } = await analyzeFiles(files, { architecture: inForce });
  return findings.filter(({ rule }) => rule === 'forbidden-import').map(({ path, line }) => `${path}:${line}`);
}

/** What one analyzer finds at the start, and after each edit. */
export async function findingsAfter(files, edits) {
  const root = temporaryProject();
  const analyzer = new ProjectAnalyzer({ root });
  const found = [];
  for (const changed of [files, ...edits]) {
    writeFiles(root, changed);
    const { findings } = await analyzer.analyze({ settings: SETTINGS, depth: 'deep' });
    found.push(findings.map(({ path, line, rule }) => `${path}:${line} ${rule}`));
  }
  return found;
}
