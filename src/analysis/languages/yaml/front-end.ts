import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments } from 'yaml';
import { literal } from '../../ir/build.ts';
import type { Constant, Expression } from '../../ir/nodes.ts';
import { createResolver, dataFile } from '../data-files.ts';
import type { FrontEnd } from '../language.ts';

const isWorkflow = (path: string) => /(?:^|\/)(?:\.github\/workflows\/[^/]+|action\.ya?ml)$/.test(path);
const isCompose = (path: string) => /(?:^|\/)(?:docker-)?compose[\w.-]*\.ya?ml$/.test(path);
const isManifest = (text: string) => /^["']?apiVersion["']?:/m.test(text) && /^["']?kind["']?:/m.test(text);

/** Helm's and Jinja's directives are not YAML. What is written around them is, and keeps its place. */
const withoutDirectives = (text: string) =>
  text.replaceAll(
    /(?:(^[ \t]*)|)(\{\{[^]{0,2000}?\}\}|\{%[^]{0,2000}?%\})(?=([ \t]*\r?$)|)/gm,
    (whole, lead?: string, _?: string, tail?: string) =>
      whole.replaceAll(/\S/g, lead !== undefined && tail !== undefined ? ' ' : '_'),
  );

/** Aliases can make a small text stand for a huge value. */
const MOST_ALIASED_NODES = 20_000;

function lowerDocument(document: Document): Expression {
  let left = MOST_ALIASED_NODES;
  function lower(node: unknown, isAliased: boolean): Expression {
    const [start = 0, end = 0] = (isNode(node) && node.range) || [];
    if (isAliased && left-- < 0) throw new RangeError('aliases expand too far');
    if (isAlias(node)) return lower(node.resolve(document), true);
    if (isSeq(node))
      return {
        kind: 'list',
        start,
        end,
        type: 'list',
        elements: node.items.map((item) => ({ value: lower(item, isAliased) })),
      };
    if (!isMap(node))
      return literal(isScalar(node) && typeof node.value !== 'object' ? (node.value as Constant) : null, {
        start,
        end,
      });
    const entries = node.items.map(({ key, value }) => ({
      key: isScalar(key) && key.source === '<<' ? undefined : lower(key, isAliased),
      value: lower(value, isAliased),
    }));
    return { kind: 'record', start, end, entries };
  }
  return lower(document.contents, false);
}

/** Workflows, actions, Compose files and Kubernetes manifests are read. Any other YAML is lowered to nothing. */
export const frontEnd: FrontEnd = {
  lower(path, text) {
    if (!isWorkflow(path) && !isCompose(path) && !isManifest(text)) return dataFile(path, text, []);
    const plain = isWorkflow(path) ? text : withoutDirectives(text);
    const isTemplate = plain !== text;
    const documents = parseAllDocuments(plain, { uniqueKeys: !isTemplate, prettyErrors: false, logLevel: 'silent' });
    const [error] = documents.flatMap(({ errors }) => errors);
    // A template need not be YAML until it is filled in.
    if (error && !isTemplate) return { error: error.message, offset: error.pos[0] };
    const file = dataFile(path, text, documents.filter(({ errors }) => errors.length === 0).map(lowerDocument));
    return isTemplate ? { ...file, expansions: [{ start: 0, end: text.length }] } : file;
  },
  createResolver,
};
