/** Reading the lists and records that files of settings are lowered to. */
import type { Constant, Expression, FileIR, Span } from '../ir/nodes.ts';
import type { AnalysisRule, FileContext } from '../rule.ts';
import { defineRule } from '../rules/define.ts';

export type Data = Expression | undefined;

export const documentsOf = ({ main }: FileIR): Expression[] =>
  main.body.flatMap((statement) => (statement.kind === 'expression' ? statement.expression : []));

export const constantIn = (data: Data): Constant => (data?.kind === 'literal' ? data.value : undefined);

/** Empty for anything but a constant. */
export const textIn = (data: Data): string => String(constantIn(data) ?? '');

/** Terraform takes `"true"` too, and Kubernetes `yes`. */
export const isOn = (data: Data): boolean => /^(?:true|yes|on)$/i.test(textIn(data));

/** A lone value counts as a list of one. */
export const itemsOf = (data: Data): Expression[] =>
  data?.kind === 'list' ? data.elements.map(({ value }) => value) : data ? [data] : [];

/** With those that YAML's `<<` merges in, which come last. */
export function entriesOf(data: Data): [key: string, value: Expression][] {
  const entries = data?.kind === 'record' ? data.entries : [];
  const own = entries.flatMap(({ key, value }): [string, Expression][] => (key ? [[textIn(key), value]] : []));
  return [...own, ...entries.flatMap(({ key, value }) => (key ? [] : itemsOf(value).flatMap(entriesOf)))];
}

export const valuesOf = (data: Data): Expression[] => entriesOf(data).map(([, value]) => value);

export const at = (data: Data, ...path: string[]): Data =>
  path.reduce((owner, wanted) => entriesOf(owner).find(([key]) => key === wanted)?.[1], data);

/** From the start of a value's line, so that the finding's fingerprint has its key. */
export function lineOf({ text }: FileIR, { start, end }: Span): Span {
  const lineStart = text.lastIndexOf('\n', start - 1) + 1;
  return { start: lineStart + Math.max(0, text.slice(lineStart, start + 1).search(/\S/)), end };
}

type Flag = (data: Span, message: string) => void;

interface DataRule extends Pick<AnalysisRule, 'id' | 'severity' | 'cwe' | 'summary' | 'details' | 'fix' | 'examples'> {
  /** By language. */
  checks: Record<string, (documents: Expression[], flag: Flag, context: FileContext) => void>;
}

export function dataRule({ checks, ...rule }: DataRule): AnalysisRule {
  return {
    ...defineRule(rule),
    languages: Object.keys(checks),
    checkFile(context) {
      const { file, language, isTest } = context;
      if (!isTest)
        checks[language]?.(
          documentsOf(file),
          (data, message) => context.report(lineOf(file, data), { message }),
          context,
        );
    },
  };
}
