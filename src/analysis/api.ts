import type { Finding } from '../core/finding.ts';
import type { Model } from './models/model.ts';

/** Plain data, taken from the policy by `analysisSettings`. */
export interface AnalysisSettings {
  /** Globs of files that are neither analysed nor reported as "not verified". */
  exclude: string[];
  /** The project's own models, by language. */
  models: Record<string, Model[]>;
  /** Ids of rules that are off. */
  disabled: string[];
  architecture: unknown;
  /** The values of the environment's secrets, which the index must not store. */
  secrets?: string[];
}

export interface AnalysisRequest {
  settings: AnalysisSettings;
  /** Relative to the project: files, deleted ones too, or folders. Absent means everything. */
  paths?: string[];
  /**
   * `standard` analyses the named files, and the files from which untrusted data is known to reach them. `deep` brings
   * the whole index up to date, and so sees every effect on their dependants.
   */
  depth: 'standard' | 'deep';
  /** Contents that stand in for the disk's during this request. `null` is a file that does not exist. */
  overlay?: Record<string, string | null>;
  /**
   * How long `standard` may spend on indexing other files first, in milliseconds. Until they are indexed, flows that
   * start in them are not known. The default is no limit.
   */
  patience?: number;
}

export interface NotVerified {
  path: string;
  cause: 'syntax-error' | 'too-large' | 'generated' | 'unreadable' | 'too-complex' | 'internal-error';
  /** A phrase for the user, such as "syntax error at line 3: Unexpected token". */
  detail: string;
}

export interface GroupedFinding extends Finding {
  /** See `Report.group`. */
  group?: string;
}

export interface AnalysisResult {
  /** Those that lie in a named file, or whose trace passes through one. Sorted by place. */
  findings: Finding[];
  /**
   * At `deep`, all the project's other findings. To learn what a change introduced, compare the fingerprints of
   * `findings` and `elsewhere` with those of the same request under an overlay of the old contents.
   */
  elsewhere: Finding[];
  /** Of the named files. Types of file that are not analysed are left out. */
  notVerified: NotVerified[];
  /** How many of the named files were verified. */
  verified: number;
  /** How many other files are not yet indexed. */
  pending: number;
}

export interface Progress {
  done: number;
  total: number;
}

export interface Analyzer {
  analyze(request: AnalysisRequest): Promise<AnalysisResult>;
  /** Brings the whole index up to date. Calls of `analyze` are served meanwhile. */
  index(settings: AnalysisSettings, onProgress?: (progress: Progress) => void): Promise<Progress>;
  /** The whole index, brought up to date, in a form that `importIndex` takes on another machine. */
  exportIndex(settings: AnalysisSettings): Promise<Uint8Array>;
  /** Gives the number of files that it held. What does not match the files here is never used. */
  importIndex(settings: AnalysisSettings, data: Uint8Array): Promise<number>;
  /** Saves what is not yet saved, and ends any threads. */
  close(): Promise<void>;
}

export interface AnalyzerOptions {
  /** The project's real path. */
  root: string;
  /** Where the index is kept. Without it, nothing is stored. */
  folder?: string;
}
