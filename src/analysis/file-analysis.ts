import { messageOf } from '../core/errors.ts';
import { analysisRules } from './catalog.ts';
import { findingOf, normalised } from './findings.ts';
import { isTest, isTestOrSample } from './index/paths.ts';
import type { Program, ProgramQuery } from './index/program.ts';
import type { Failure } from './index/sources.ts';
import { importsQuery, originOfImport } from './index/symbols.ts';
import { Unit } from './index/unit.ts';
import { NotLoaded, syntaxFailure } from './index/units.ts';
import { locate } from './ir/positions.ts';
import type { Language, Resolution } from './languages/language.ts';
import { languageOf } from './languages/registry.ts';
import type { FileContext, FunctionRef, Meanings, Summary } from './rule.ts';
import { findingsOfFlows, type FlowFinding } from './taint/flows.ts';
import { runFile } from './taint/interpreter/entries.ts';
import { Machine, TOP_LEVEL } from './taint/interpreter/machine.ts';
import { runAlone } from './taint/interpreter/summaries.ts';
import { meaningsOf, newObservations } from './taint/meanings.ts';

/** In `reaches`, for an import that is not written yet, which any new file may be. */
export const ANY_FILE = '*';

export interface FileAnalysis {
  /** Those of its own code, and the flows that start in it, wherever they end. */
  findings: FlowFinding[];
  failure?: Failure;
  /** The files in which a change may alter those flows. Sorted. */
  reaches: string[];
  /** The functions that its registered handlers lead untrusted data to. */
  covered: string[];
}

const RULE_SUMMARY_LEVELS = 3;

const summaries = new Map(
  analysisRules.flatMap((rule) => rule.summaries ?? []).map((summary) => [summary.id, summary]),
);

const summaryAt =
  (program: Program, level: number) =>
  <T>({ id }: Summary<T>, { path, key }: FunctionRef): T | undefined =>
    level > 0
      ? ((program.queries.get(ruleSummaryQuery, path, `${level - 1}\0${id}\0${key}`) ?? undefined) as T | undefined)
      : undefined;

const ruleSummaryQuery: ProgramQuery<unknown> = {
  id: 'summary',
  compute(program, path, argument) {
    const [level, id = '', key = ''] = argument.split('\0');
    const [unit, language] = [program.unit(path), languageOf(path)];
    const code = unit?.functions.get(key);
    if (!unit || !code || !language) return undefined;
    // Rules ask only what things are, so untrusted data need not be followed.
    const machine = new Machine(program, language, path, TOP_LEVEL, false);
    const meanings = meaningsOf(machine, () => void runAlone(machine, unit, code));
    const summaryOf = summaryAt(program, Number(level));
    return summaries
      .get(id)
      ?.compute({ ...meanings, file: unit.file, language: language.name, function: code, summaryOf });
  },
};

function hasExport(program: Program, language: Language, module: Resolution, name: string): boolean | undefined {
  const origin = originOfImport(program, language, module, name);
  if (!origin) return false;
  const isCertain = origin.kind !== 'unknown' && origin.kind !== 'library' && !('property' in origin);
  return isCertain || undefined;
}

function applyRules(machine: Machine, { file }: Unit, meanings: Meanings, findings: FlowFinding[]): void {
  const { program, language } = machine;
  const context: Omit<FileContext, 'report'> = {
    ...meanings,
    file,
    program,
    language: language.name,
    isTest: isTestOrSample(file.path),
    summaryOf: summaryAt(program, RULE_SUMMARY_LEVELS),
    resolve: (specifier) => program.resolve(file.path, specifier),
    hasExport: (module, name) => hasExport(program, language, module, name),
  };
  for (const rule of analysisRules) {
    if (rule.languages && !rule.languages.includes(language.name)) continue;
    rule.checkFile?.({
      ...context,
      report({ start, end }, report) {
        const holder = report.path === undefined ? file : (program.fileAt(report.path) ?? file);
        const code = normalised(holder.text.slice(start, Math.min(end, start + 300)));
        findings.push(findingOf(rule, locate(holder, start), code, report));
      },
    });
  }
}

function reachOf({ program, path, reached, hadData }: Machine): string[] {
  if (!hadData) return [];
  const imported = [path, ...reached].flatMap((file) => program.queries.get(importedFilesQuery, file));
  return [...reached, ...imported];
}

/** Without positions, so that it stays the same when lines move. */
const importedFilesQuery: ProgramQuery<string[]> = {
  id: 'imported',
  compute: (program, path) =>
    program.queries
      .get(importsQuery, path)
      .flatMap(({ targets }) => targets)
      .flatMap((target) => {
        if (target.kind === 'package') return target.files;
        return target.kind === 'file' ? target.path : target.kind === 'missing' ? ANY_FILE : [];
      }),
};

export const analysisQuery: ProgramQuery<FileAnalysis> = {
  id: 'analysis',
  compute(program, path) {
    const [unit, language] = [program.lowered(path), languageOf(path)];
    const analysis: FileAnalysis = { findings: [], reaches: [], covered: [] };
    if (!(unit instanceof Unit) || !language) return { ...analysis, failure: unit instanceof Unit ? undefined : unit };
    const machine = new Machine(program, language, path, TOP_LEVEL, !isTest(path));
    try {
      let hasRun = false;
      const run = () => {
        if (!hasRun) runFile(machine, unit);
        hasRun = true;
      };
      const meanings = meaningsOf(machine, run);
      // No flow starts in a test, so it is run only if a rule asks what something in it means.
      if (machine.seesSources) {
        machine.observations = newObservations();
        run();
      }
      analysis.findings = findingsOfFlows(program, machine.flows);
      analysis.covered = [...machine.covered];
      applyRules(machine, unit, meanings, analysis.findings);
      const touched = analysis.findings.flatMap((finding) => [finding, ...(finding.trace ?? [])]);
      analysis.reaches = [...new Set([...reachOf(machine), ...touched.map((place) => place.path)])].sort();
      if (unit.file.fault) analysis.failure = syntaxFailure(unit.file, unit.file.fault);
      else if (machine.gaveUp)
        analysis.failure = { cause: 'too-complex', detail: 'untrusted data takes too many paths to follow them all' };
    } catch (error) {
      if (error instanceof NotLoaded) throw error;
      const isTooDeep = error instanceof RangeError && /call stack/.test(error.message);
      analysis.failure = isTooDeep
        ? { cause: 'too-complex', detail: 'nested too deeply' }
        : { cause: 'internal-error', detail: `the analysis failed: ${messageOf(error)}` };
    }
    return analysis;
  },
};

export const analysisQueries = [analysisQuery, ruleSummaryQuery, importedFilesQuery];
