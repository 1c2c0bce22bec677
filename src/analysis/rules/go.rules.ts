import type { Call, Expression, Statement } from '../ir/nodes.ts';
import { textOf } from '../ir/positions.ts';
import type { Node } from '../ir/walk.ts';
import type { AnalysisRule, FileContext } from '../rule.ts';
import { fileRule } from './define.ts';
import { isCallTo } from './names.ts';
import { blocksOf, contains, forEachBlock, isName, namesIn, placeOf, sitesOf, spelled } from './syntax.ts';

type Description = Pick<AnalysisRule, 'id' | 'severity' | 'cwe' | 'summary' | 'details' | 'fix'>;

/** A rule that looks at each statement together with those that follow it in its block. */
function goRule(
  description: Description,
  [bad, good]: [string, string],
  check: (context: FileContext, statement: Statement, rest: Statement[]) => void,
): AnalysisRule {
  const inFile = (code: string) => `package app\n\nimport (\n\t"net/http"\n\t"sync"\n)\n\n${code}`;
  const rule = fileRule({
    ...description,
    examples: { language: 'go', bad: [inFile(bad)], good: [inFile(good)] },
    check(context) {
      for (const { body } of context.file.functions) {
        forEachBlock(body, (block) => {
          for (const [position, statement] of block.entries()) {
            if (statement.kind === 'if' || statement.kind === 'expression')
              check(context, statement, block.slice(position + 1, position + MOST_AHEAD));
          }
        });
      }
    },
  });
  return { ...rule, languages: ['go'] };
}

const MOST_AHEAD = 60;

const expressionOf = (statement: Node | undefined): Expression | undefined =>
  statement?.kind === 'expression' ? statement.expression : undefined;

const ERROR_RESPONSES = ['http.{Error,NotFound,Redirect}', 'gin.Context().Abort{,WithStatus,WithStatusJSON,WithError}'];

function sendsError(context: FileContext, call: Call): boolean {
  if (isCallTo(context, call, ERROR_RESPONSES)) return true;
  const status = call.arguments[0]?.value;
  if (!status || !isCallTo(context, call, 'gin.Context().{JSON,String,IndentedJSON}')) return false;
  return /^[45]\d\d$|\.Status(?:BadRequest|Unauthorized|Forbidden|NotFound|Conflict|InternalServerError)$/.test(
    textOf(context.file, status),
  );
}

/** The first `return` that is reached without passing a call of `release`. */
function returnWithout(block: Statement[], releases: (node: Node) => boolean): Statement | undefined {
  for (const statement of block) {
    if (statement.kind === 'return') return statement;
    if (statement.kind !== 'if') {
      if (contains([statement], releases)) return undefined;
      if (statement.kind === 'expression') continue;
    }
    const found = blocksOf(statement)
      .map((inner) => returnWithout(inner, releases))
      .find(Boolean);
    if (found) return found;
    // A branch that releases and goes on leaves it open which state the rest is in.
    if (blocksOf(statement).some((inner) => contains(inner, releases) && inner.at(-1)?.kind !== 'return'))
      return undefined;
  }
  return undefined;
}

export const rules = [
  goRule(
    {
      id: 'deferred-before-check',
      severity: 'high',
      cwe: 476,
      summary: 'A result is used in a `defer` before its error is tested',
      details: 'When the call fails, the result is nil, and the program panics.',
      fix: 'Test the error first, and defer the call after that.',
    },
    [
      'func ping() error {\n\tresp, err := http.Get("https://example.com")\n\tdefer resp.Body.Close()\n\treturn err\n}',
      'func ping() error {\n\tresp, err := http.Get("https://example.com")\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn resp.Body.Close()\n}',
    ],
    (context, statement, [second, third]) => {
      const [value, error] = [expressionOf(statement), expressionOf(second)];
      if (value?.kind !== 'assign' || value.target.kind !== 'name' || third?.kind !== 'try') return;
      if (error?.kind !== 'assign' || error.value.kind !== 'cast' || !error.value.result?.isError) return;
      const { name } = value.target;
      const deferred = expressionOf(third.finalizer?.[0]);
      // A nil file can be closed.
      if (deferred?.kind !== 'call' || context.namesOf(value.value).includes('os.File()')) return;
      if (contains([deferred.callee], (node) => node.kind === 'member' && isName(node.object, name))) {
        context.report(deferred, { message: `${spelled(name)} is nil here when the call before it failed.` });
      }
    },
  ),
  goRule(
    {
      id: 'nil-map-write',
      severity: 'high',
      cwe: 476,
      summary: 'A map is written before it is made',
      details: 'A map that is only declared is nil. It can be read, but a write panics.',
      fix: 'Make it with `make` or a literal.',
    },
    [
      'func index(name string) {\n\tvar seen map[string]bool\n\tseen[name] = true\n}',
      'func index(name string) {\n\tseen := map[string]bool{}\n\tseen[name] = true\n}',
    ],
    (context, statement, rest) => {
      const declared = expressionOf(statement);
      if (declared?.kind !== 'assign' || declared.target.kind !== 'name' || declared.value.kind !== 'record') return;
      if (!/^\w+\s+map\[[^=]*$/.test(textOf(context.file, declared)) || rest.length === 0) return;
      const { name } = declared.target;
      const owner = sitesOf(context.file, 'assign').find(({ node }) => node === declared)?.owner;
      if (owner === context.file.main) return;
      const uses = sitesOf(context.file, 'name').filter(
        ({ node }) => node.name === name && node.start > declared.end && node.end <= (owner?.end ?? 0),
      );
      const isMade = uses.some(({ node, parent }) => {
        const outer = parent?.node;
        return outer?.kind === 'assign'
          ? outer.target === node
          : outer?.kind === 'call' && outer.arguments.some(({ out }) => out);
      });
      const write = sitesOf(context.file, 'assign').find(
        (site) => site.owner === owner && site.node.target.kind === 'index' && isName(site.node.target.object, name),
      );
      if (write && !isMade)
        context.report(write.node, { message: `${spelled(name)} is nil here, so this write panics.` });
    },
  ),
  goRule(
    {
      id: 'unreleased-lock',
      severity: 'high',
      cwe: 667,
      summary: 'A function returns early and keeps its lock',
      details: 'The next goroutine that wants the lock waits forever. A function that never unlocks it passes.',
      fix: 'Defer the unlock straight after the lock.',
    },
    [
      'func work(mu *sync.Mutex, skip bool) {\n\tmu.Lock()\n\tif skip {\n\t\treturn\n\t}\n\tmu.Unlock()\n}',
      'func work(mu *sync.Mutex, skip bool) {\n\tmu.Lock()\n\tdefer mu.Unlock()\n\tif skip {\n\t\treturn\n\t}\n}',
    ],
    (context, statement, rest) => {
      const lock = expressionOf(statement);
      if (lock?.kind !== 'call' || lock.callee.kind !== 'member' || !/^R?Lock$/.test(lock.callee.name)) return;
      const mutex = placeOf(lock.callee.object);
      const unlock = `${mutex}.${lock.callee.name.replace('Lock', 'Unlock')}`;
      const releases = (node: Node) => node.kind === 'member' && placeOf(node) === unlock;
      const last = rest.findIndex((later) => later.kind === 'expression' && contains([later], releases));
      const held = rest.slice(0, Math.max(last, 0));
      // A closure, or a function that is given the lock, may release it.
      const mayRelease = (node: Node) =>
        node.kind === 'function' || (node.kind === 'member' && /unlock|release/i.test(node.name) && !releases(node));
      const exit = mutex && !contains(held, mayRelease) && returnWithout(held, releases);
      if (exit) context.report(exit, { message: `${spelled(mutex)} is still locked when the function leaves here.` });
    },
  ),
  goRule(
    {
      id: 'continued-after-error',
      severity: 'high',
      cwe: 698,
      summary: 'A handler sends an error or a redirect, and goes on',
      details: 'Sending the response does not end the handler, so the work that the test was to stop is still done.',
      fix: 'Add `return` after it.',
    },
    [
      'func remove(w http.ResponseWriter, allowed bool) {\n\tif !allowed {\n\t\thttp.Error(w, "no", 403)\n\t}\n\tremoveAll()\n}',
      'func remove(w http.ResponseWriter, allowed bool) {\n\tif !allowed {\n\t\thttp.Error(w, "no", 403)\n\t\treturn\n\t}\n\tremoveAll()\n}',
    ],
    (context, statement, rest) => {
      if (statement.kind !== 'if' || statement.alternate.length > 0) return;
      const sent = expressionOf(statement.consequent.at(-1));
      if (sent?.kind !== 'call' || !sendsError(context, sent)) return;
      const isWork = (node: Node) =>
        node.kind === 'call' &&
        !/log|\.(?:Close|Next|Debug|Info|Warn|Print)|^(?:len|cancel)$/i.test(placeOf(node.callee) ?? 'log');
      // A later branch on the same variables may be for the other case.
      const isOtherCase = (later: Statement) =>
        later.kind === 'if' && [...namesIn([later.test])].some((name) => namesIn([statement.test]).has(name));
      if (
        contains(
          rest.filter((later) => !isOtherCase(later)),
          isWork,
        )
      ) {
        context.report(sent, { message: 'The handler goes on after this response.' });
      }
    },
  ),
];
