import { DockerfileParser } from 'dockerfile-ast';
import { literal } from '../../ir/build.ts';
import type { Expression } from '../../ir/nodes.ts';
import { createResolver, dataFile } from '../data-files.ts';
import type { FrontEnd } from '../language.ts';

/** Each instruction is a record of one entry, from its keyword to all the text after that. */
export const frontEnd: FrontEnd = {
  lower(path, text) {
    const lineStarts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map(({ index, 0: ending }) => index + ending.length)];
    const offsetOf = ({ line, character }: { line: number; character: number }) => (lineStarts[line] ?? 0) + character;
    const instructions = DockerfileParser.parse(text)
      .getInstructions()
      .map((instruction): Expression => {
        const [whole, keyword] = [instruction.getRange(), instruction.getInstructionRange()];
        const [start, split, end] = [offsetOf(whole.start), offsetOf(keyword.end), offsetOf(whole.end)];
        const key = literal(instruction.getKeyword(), { start, end: split });
        return {
          kind: 'record',
          start,
          end,
          entries: [{ key, value: literal(text.slice(split, end), { start: split, end }) }],
        };
      });
    return dataFile(path, text, instructions);
  },
  createResolver,
};
