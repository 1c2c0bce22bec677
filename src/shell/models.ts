import type { McpModel, Program } from './program.ts';

export interface ModelFile {
  programs?: Program[];
  mcpModels?: McpModel[];
}

/** The models in some of the files of `programs/`. */
export class Models {
  readonly byName = new Map<string, Program[]>();
  readonly mcp: McpModel[];
  private readonly byPattern: [RegExp, Program][] = [];

  constructor(files: Record<string, ModelFile>) {
    this.mcp = Object.values(files).flatMap((file) => file.mcpModels ?? []);
    for (const program of Object.values(files).flatMap((file) => file.programs ?? [])) {
      for (const name of program.names) {
        if (typeof name === 'string') this.byName.set(name, [...(this.byName.get(name) ?? []), program]);
        else this.byPattern.push([name, program]);
      }
    }
  }

  of(name: string): Program[] {
    const matching = this.byPattern.flatMap(([pattern, program]) => (pattern.test(name) ? program : []));
    return [...new Set([...(this.byName.get(name) ?? []), ...matching])];
  }
}

/** Most commands need only these, so a hook that runs in process loads no others. No other file may model their names. */
export const everydayModels = new Models(
  import.meta.glob<ModelFile>('./programs/{basics,files,filters,find,git,grep,shells,wrappers,xargs}.ts', {
    eager: true,
  }),
);
