import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import { listSome } from '../core/text.ts';
import type { Policy } from '../policy/policy.ts';
import { redactSecrets } from '../secrets/redact.ts';
import { projectFolder } from '../state/folders.ts';
import { sourcesOutsideGit } from '../verify/sources.ts';
import { analyze, analyzerFor, findings } from './answers/findings.ts';
import { architecture } from './answers/architecture.ts';
import { checkDependency } from './answers/dependency.ts';
import { guidelines } from './answers/guidelines.ts';
import { search } from './answers/search.ts';
import { callees, callers, hierarchy, references, source } from './answers/symbols.ts';
import { CodeIndex } from './code/code-index.ts';
import { Linker } from './code/linker.ts';
import type { Answer, Question, Setting } from './question.ts';
import type { Input, ToolName } from './tools.ts';

export type Answerer<Name extends ToolName> = (input: Input<Name>, question: Question) => Answer | Promise<Answer>;

/** What lies above the guide, and so is handed in. */
export interface Engine {
  policy(): Promise<{ policy: Policy; problems: string[] }>;
  rule: Answerer<'rule'>;
  checkCommand: Answerer<'check_command'>;
  rules: Parameters<typeof guidelines>[2];
}

const MARKER = /(\[redacted [^\]\n]{1,80} s[0-9a-f]{11}\])/;
const MOST_INPUT_CHARACTERS = 100_000;

/** Answers questions about one project, always from its files and policy as they are now. */
export class Guide {
  readonly index: CodeIndex;
  private linked?: { generation: number; linker: Linker };
  private readonly answerers: { [Name in ToolName]: Answerer<Name> };

  constructor(
    private readonly setting: Setting,
    private readonly engine: Engine,
  ) {
    const { project, locations, env } = setting;
    this.index = new CodeIndex({ root: project.root, env }, join(projectFolder(locations, project.root), 'outlines'));
    this.answerers = {
      search: this.fromCode(search),
      source: this.fromCode(source),
      references: this.fromCode(references),
      callers: this.fromCode(callers),
      callees: this.fromCode(callees),
      hierarchy: this.fromCode(hierarchy),
      architecture: this.fromCode(architecture),
      guidelines: (input, question) => guidelines(input, question, engine.rules),
      analyze: async (input, question) => analyze(input, await this.inProject(question)),
      findings: async (input, question) => findings(input, await this.inProject(question)),
      rule: engine.rule,
      check_command: engine.checkCommand,
      check_dependency: checkDependency,
    };
  }

  /** Throws a `UserError` for a question that cannot be answered as it is put. */
  async ask<Name extends ToolName>(name: Name, input: Input<Name>): Promise<Answer> {
    if (JSON.stringify(input).length > MOST_INPUT_CHARACTERS) {
      throw new UserError(`a question may have at most ${MOST_INPUT_CHARACTERS} characters.`);
    }
    const { policy, problems } = await this.engine.policy();
    const answer = await this.answerers[name](input, { ...this.setting, policy });
    const notes = problems.map((problem) => `The last good policy is in force, because of this: ${problem}`);
    return { ...answer, text: this.redact([answer.text, ...notes].join('\n')) };
  }

  async close(): Promise<void> {
    this.index.close();
    await analyzerFor(this.setting).close();
  }

  redact(text: string): string {
    const origin = { root: this.setting.project.root, env: this.setting.env };
    // Code is redacted already, and a marker in a password's place would be taken for one.
    const parts = text.split(MARKER);
    return parts.map((part, at) => (at % 2 === 0 ? redactSecrets(part, origin) : part)).join('');
  }

  /** An agent that was started in a home folder must not have all of it read. */
  private async inProject(question: Question): Promise<Question> {
    const { root, git } = question.project;
    if (git || this.index.paths.length > 0) return question;
    await sourcesOutsideGit(root).catch((error: Error) => {
      throw new UserError(`${error.message}. Start the agent in a project.`);
    });
    return question;
  }

  private fromCode<In>(answer: (input: In, linker: Linker, question: Question) => string) {
    return async (input: In, question: Question): Promise<Answer> => {
      await this.inProject(question);
      return this.index.read(() => {
        const { generation } = this.index;
        if (this.linked?.generation !== generation) this.linked = { generation, linker: new Linker(this.index) };
        const text = answer(input, this.linked.linker, question);
        const unread = [...this.index.unread].map(([path, { detail }]) => `${path} (${detail})`);
        return { text: unread.length > 0 ? `${text}\nNot read, so possibly missing: ${listSome(unread)}.` : text };
      });
    };
  }
}
