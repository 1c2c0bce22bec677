/** The questions that `gatehook mcp` and `gatehook context` answer. An agent reads all this on every turn: keep it short. */
import { SEVERITIES } from '../core/finding.ts';

export type Parameter = { description?: string } & (
  | { type: 'text'; required?: boolean }
  | { type: 'texts' | 'flag' }
  | { type: 'number'; most: number }
  | { type: 'choice'; choices: readonly string[]; required?: boolean }
);

export interface Tool {
  description: string;
  parameters: Record<string, Parameter>;
}

export const ECOSYSTEMS = ['npm', 'pypi', 'maven', 'nuget', 'go', 'cargo'] as const;

const symbol = { type: 'text', required: true, description: 'name, Class.method, path:name or path:line' } as const;
const under = { type: 'text', description: 'only under this file or folder' } as const;
const depth = { type: 'number', most: 5, description: 'levels to follow (default 1)' } as const;
const page = { type: 'number', most: 100_000 } as const;

export const TOOLS = {
  search: {
    description: 'Find functions, classes and variables whose signature, or body, holds all the words.',
    parameters: {
      query: { type: 'text', required: true, description: 'words, matched literally in any case' },
      in: { type: 'choice', choices: ['signature', 'body'] },
      under,
      page,
    },
  },
  source: {
    description: "One symbol's source, instead of reading its file. A long class gives its members.",
    parameters: { symbol, page },
  },
  references: {
    description:
      'Every use of a symbol, through imports, aliases and overrides. Leaves out the namesakes that grep finds.',
    parameters: { symbol, under, page },
  },
  callers: { description: 'Who calls a function, method or class.', parameters: { symbol, depth, under, page } },
  callees: { description: "What of the project's code a symbol calls.", parameters: { symbol, depth, page } },
  hierarchy: {
    description: "A type's ancestors and what extends or implements it; for a method, its overrides.",
    parameters: { symbol, page },
  },
  architecture: {
    description: 'The parts of the project and what each imports, as they are or as the policy intends.',
    parameters: {
      view: { type: 'choice', choices: ['current', 'intended'] },
      under,
      mermaid: { type: 'flag', description: 'as a Mermaid diagram' },
    },
  },
  guidelines: {
    description:
      "The team's guidelines, limits and past mistakes for files or a topic. Ask before working in a new area.",
    parameters: { paths: { type: 'texts' }, topic: { type: 'text' }, page },
  },
  analyze: {
    description:
      'Find bugs, vulnerabilities and secrets in files, with traces. Without paths: what uncommitted changes introduced.',
    parameters: {
      paths: { type: 'texts' },
      base: { type: 'text', description: 'count changes from this git ref' },
      page,
    },
  },
  findings: {
    description: "List the project's open findings, the gravest first.",
    parameters: {
      under,
      severity: { type: 'choice', choices: SEVERITIES, description: 'at least' },
      rule: { type: 'text' },
      page,
    },
  },
  rule: {
    description: 'Explain a gatehook rule and how to satisfy it.',
    parameters: { id: { type: 'text', required: true } },
  },
  check_command: {
    description: 'Whether the guard would let a shell command through, and if not, a safer way. Runs nothing.',
    parameters: {
      command: { type: 'text', required: true },
      shell: { type: 'choice', choices: ['posix', 'powershell', 'cmd'] },
    },
  },
  check_dependency: {
    description:
      'Before adding a package: whether it exists, its licence, vulnerabilities and malware reports. Uses the network.',
    parameters: {
      ecosystem: { type: 'choice', choices: ECOSYSTEMS, required: true },
      name: { type: 'text', required: true, description: 'for Maven, group:artifact' },
      version: { type: 'text', description: 'exact (default: the latest)' },
    },
  },
} as const satisfies Record<string, Tool>;

export type ToolName = keyof typeof TOOLS;

export const toolEntries = Object.entries(TOOLS) as [ToolName, Tool][];

export const isRequired = (parameter: Parameter): boolean => 'required' in parameter && parameter.required === true;

type ValueOf<P> = P extends { choices: readonly (infer Choice)[] }
  ? Choice
  : P extends { type: infer Type extends 'text' | 'texts' | 'flag' | 'number' }
    ? { text: string; texts: string[]; flag: boolean; number: number }[Type]
    : never;

type Values<P> = { [Key in keyof P as P[Key] extends { required: true } ? Key : never]: ValueOf<P[Key]> } & {
  [Key in keyof P]?: ValueOf<P[Key]>;
};

export type Input<Name extends ToolName> = Values<(typeof TOOLS)[Name]['parameters']>;
