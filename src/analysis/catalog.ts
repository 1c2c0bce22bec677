import type { AnalysisRule } from './rule.ts';

export const analysisRules: readonly AnalysisRule[] = Object.values(
  import.meta.glob<readonly AnalysisRule[]>('./**/*.rules.ts', { eager: true, import: 'rules' }),
).flat();
