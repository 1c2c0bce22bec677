const DIRECTIVE = /^[ \t]*#[ \t]*(if|elif|else|endif|define|undef)\b(.*)/gm;

/** What a release build for today's .NET defines. */
const DEFINED = /^(?:true|TRACE|RELEASE|NET|NETCOREAPP|NET\w*_OR_GREATER)$/;

function holds(condition: string, own: Set<string>): boolean {
  const isDefined = (name: string) => DEFINED.test(name) || own.has(name);
  const holdsFlat = (flat: string) =>
    flat
      .split('||')
      .some((all) => all.split('&&').every((term) => isDefined(term.replace(/^!/, '')) !== term.startsWith('!')));
  let text = condition.replaceAll(/\/\/.*|\s/g, '');
  for (let before = ''; before !== text;) {
    before = text;
    text = text.replaceAll(/\(([^()]*)\)/g, (_, inner: string) => String(holdsFlat(inner)));
  }
  return holdsFlat(text);
}

interface Branch {
  start: number;
  end: number;
  condition: string;
}

/** Code that has no alternative is read whatever switches it on, unless it is for debugging or is switched off. */
const chosenOf = (branches: Branch[], own: Set<string>): Branch | undefined =>
  branches.find(({ condition }) => holds(condition, own)) ??
  branches.find(({ condition }) => !/\b(?:DEBUG|false)\b/.test(condition));

/** Blanks the directives, and all but one branch of each `#if`, since a branch need not be a whole statement. */
export function withOneBranch(text: string): string {
  const blanked: [start: number, end: number][] = [];
  const open: Branch[][] = [];
  const own = new Set<string>();
  for (const { 0: line, 1: word, 2: condition = '', index } of text.matchAll(DIRECTIVE)) {
    if (word === 'define' || word === 'undef') {
      own[word === 'define' ? 'add' : 'delete'](condition.trim());
      continue;
    }
    if (word === 'if') open.push([]);
    const branches = open.at(-1);
    if (!branches) continue;
    blanked.push([index, index + line.length]);
    const last = branches.at(-1);
    if (last) last.end = index;
    if (word !== 'endif') {
      branches.push({ start: index, end: text.length, condition: word === 'else' ? 'true' : condition });
      continue;
    }
    open.pop();
    const chosen = chosenOf(branches, own);
    for (const branch of branches) if (branch !== chosen) blanked.push([branch.start, branch.end]);
  }
  let [result, done] = ['', 0];
  for (const [start, end] of blanked.sort(([a], [b]) => a - b)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    result += text.slice(done, from) + text.slice(from, end).replaceAll(/[^\r\n]/g, ' ');
    done = end;
  }
  return result + text.slice(done);
}

/** The grammar reads `a + b?.c` as `(a + b)?.c`. Without the mark it groups rightly, and lowering finds that in the text. */
export const withPlainAccess = (text: string): string => text.replaceAll(/\?(?=\.\D)|(?<=[\w)\]])\?(?=\[[^\],])/g, ' ');
