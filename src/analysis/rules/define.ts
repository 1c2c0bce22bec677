import type { AnalysisRule, FileContext } from '../rule.ts';
import { type Knowledge, knowledgeOf, languagesWhere } from './knowledge.ts';

type Description = Omit<AnalysisRule, 'area' | 'decision' | 'checkFile' | 'languages'>;

interface FileRule extends Description {
  /** Which languages it is for. The default is all. */
  appliesTo?: (knowledge: Knowledge) => unknown;
  /** Tests do odd things on purpose, so most rules leave them alone. */
  inTests?: boolean;
  check(this: void, context: FileContext, knowledge: Knowledge): void;
}

export const defineRule = (rule: Description): AnalysisRule => ({ area: 'analysis', decision: 'deny', ...rule });

/** What a macro expands to often looks odd, and is not for its user to mend. */
function outsideMacros(context: FileContext): FileContext {
  const { expansions } = context.file;
  if (!expansions?.length) return context;
  return {
    ...context,
    report(at, report) {
      if (!expansions.some(({ start, end }) => start <= at.start && at.end <= end)) context.report(at, report);
    },
  };
}

export function fileRule({ appliesTo, inTests, check, ...rule }: FileRule): AnalysisRule {
  return {
    ...defineRule(rule),
    languages: appliesTo && languagesWhere(appliesTo),
    checkFile(context) {
      if (inTests || !context.isTest) check(outsideMacros(context), knowledgeOf(context.language));
    },
  };
}

export const inJavaScript = (bad: string[], good: string[]) => ({ language: 'javascript', bad, good });
export const inPython = (bad: string[], good: string[]) => ({ language: 'python', bad, good });
