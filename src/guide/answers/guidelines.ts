import type { RuleInfo } from '../../core/rule.ts';
import { plural } from '../../core/text.ts';
import { globMatcher } from '../../policy/globs.ts';
import type { Guideline } from '../../policy/sections/guide.ts';
import { ruleSetting } from '../../policy/sections/rules.ts';
import { mistakes } from '../../verify/history.ts';
import { explainBoundary } from '../boundaries.ts';
import { entry, paged } from '../pages.ts';
import { type Answer, projectPath, type Question } from '../question.ts';
import type { Input } from '../tools.ts';

const MOST_RULES = 8;
const MOST_MISTAKES = 5;
const FILLERS = /^(?:an?|and|the|of|to|in|on|for|with|how|do|i|we|new)$/;

/** Without the endings that English adds, so that "migration" finds "migrations" and "tests" finds "testing". */
const stemsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => !FILLERS.test(word))
    .map((word) => word.replace(/(?<=...)(?:ies|ing|e?s|ed|e|y)$/, '').replace(/(.)\1$/, '$1'));

/** Whether globs reach a file, or anything in a folder. */
function reaches(globs: string[], path: string): boolean {
  const matches = globMatcher(globs);
  return path === '' || matches(path) || matches(`${path}/-`) || globs.some((glob) => glob.startsWith(`${path}/`));
}

function limitsOn({ policy }: Question, path: string): string[] {
  const { protect, architecture, afterEdit } = policy;
  return [
    ...protect.paths
      .filter((glob) => reaches([glob], path))
      .map((glob) => `${glob} is protected: a person must approve any change.`),
    ...architecture.forbid
      .filter(({ from }) => reaches(from.paths, path))
      .map((boundary) => `The layer ${explainBoundary(boundary)}`),
    ...afterEdit.filter(({ files }) => reaches(files, path)).map(({ run }) => `After each edit gatehook runs: ${run}`),
  ];
}

export async function guidelines(
  input: Input<'guidelines'>,
  question: Question,
  allRules: () => Promise<RuleInfo[]>,
): Promise<Answer> {
  const { policy, project, locations } = question;
  const paths = (input.paths ?? []).map((path) => projectPath(question, path, { mustExist: false }));
  const topic = stemsOf(input.topic ?? '');
  const isGeneral = paths.length === 0 && topic.length === 0;
  const shared = (text: string) => new Set(stemsOf(text).filter((stem) => topic.includes(stem))).size;
  const applies = ({ text, paths: globs, topics }: Guideline) =>
    isGeneral ||
    globs.length + topics.length === 0 ||
    (globs.length > 0 && paths.some((path) => reaches(globs, path))) ||
    shared([...topics, text].join(' ')) > 0;
  const describe = ({ text, paths: globs }: Guideline) => (globs.length > 0 ? `${globs.join(', ')}: ${text}` : text);

  const rules = (await allRules()).filter((rule) => ruleSetting(policy, rule) !== 'off');
  const past = mistakes(locations, project.root).filter(
    ({ path }) => isGeneral || paths.some((named) => named === '' || path === named || path.startsWith(`${named}/`)),
  );
  const ranked = (score: (rule: RuleInfo) => number, most: number) =>
    rules
      .map((rule) => ({ ...rule, score: score(rule) }))
      .filter(({ score: own }) => own > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, most);
  const sections: Record<string, string[]> = {
    "The team's guidelines:": [...policy.guide.guidelines.filter(applies).map(describe), ...policy.guide.reminders],
    'Enforced here:': [...new Set((isGeneral ? [''] : paths).flatMap((path) => limitsOn(question, path)))],
    'Mistakes made here before:': ranked(({ id }) => past.filter(({ rule }) => rule === id).length, MOST_MISTAKES).map(
      ({ id, summary, score }) => `${id} (${plural(score, 'time')}): ${summary}`,
    ),
    'Rules on this topic, which `rule` explains:': ranked(
      ({ id, summary }) => shared(id) + shared(summary),
      MOST_RULES,
    ).map(({ id, summary }) => `${id}: ${summary}`),
  };
  const entries = Object.entries(sections).flatMap(([heading, lines]) =>
    lines.map((line) => entry(`- ${line}`, heading)),
  );
  return {
    text: entries.length > 0 ? paged(entries, input.page) : 'No guideline or limit applies, beyond the default rules.',
  };
}
