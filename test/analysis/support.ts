import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ProjectAnalyzer } from '../../src/analysis/analyzer.ts';
import { writeFiles } from '../support/home.ts';

export const SETTINGS = { exclude: [], models: {}, disabled: [], architecture: {} };

/** A folder with these files, removed when the test ends. */
export function temporaryProject(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gatehook-analysis-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

// Shared, so that models are read once. Overlays keep the projects apart, as nothing is at this root.
const analyzer = new ProjectAnalyzer({ root: join(tmpdir(), 'gatehook-no-such-project') });

/** The result of a deep analysis of a project with just these files. */
export const analyzeFiles = (files, settings = {}) =>
  analyzer.analyze({ settings: { ...SETTINGS, ...settings }, depth: 'deep', overlay: files });
