import type { Expression } from '../../ir/nodes.ts';
import { fileRule, inJavaScript } from '../define.ts';
import { isAsserted, lastName, spelled, unwrapped } from '../syntax.ts';
import { contractsOf, nullContract, nullResult } from './contract.ts';
import { NullFlow } from './flow.ts';

function describe(node: Expression): string {
  const name = lastName(unwrapped(node));
  return name && !name.startsWith('%') ? spelled(name) : 'This value';
}

export const rules = [
  fileRule({
    id: 'null-dereference',
    severity: 'high',
    cwe: 476,
    summary: 'A value that may be null is used',
    details:
      'The null must be shown by the code: a function that returns it, in any file, a lookup that can find nothing, ' +
      'an optional parameter, or a test that does not end the branch. A value that is only not known passes.',
    fix: 'Handle the missing case first, and leave the function or branch there.',
    examples: inJavaScript(
      [
        'export function price(items, id) {\n  const item = items.find((each) => each.id === id);\n  return item.price;\n}',
      ],
      [
        'export function price(items, id) {\n  const item = items.find((each) => each.id === id);\n  return item?.price;\n}',
      ],
    ),
    appliesTo: ({ nulls }) => nulls,
    summaries: [nullContract, nullResult],
    check(file, { nulls }) {
      for (const lowered of file.file.functions) {
        const context = { ...file, function: lowered };
        new NullFlow(context, {
          contractsOf: (call, isWhole) => contractsOf(context, call, isWhole),
          report(value, { kind, reason }, at, by) {
            if (isAsserted(file.file, at)) return;
            const use = by ? `, but ${spelled(`${lastName(by.callee)}()`)} uses it without a test` : '';
            const state =
              kind === 'null' ? `is ${nulls?.word} here${use}` : `may be ${nulls?.word} here, as ${reason}${use}`;
            file.report(at, { message: `${describe(value)} ${state}.` });
          },
        }).follow();
      }
    },
  }),
];
