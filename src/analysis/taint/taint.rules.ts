import type { SinkKind } from '../models/model.ts';
import type { AnalysisRule } from '../rule.ts';

interface TaintRule extends AnalysisRule {
  /** Completes "Untrusted data is used as". */
  target: string;
}

interface Description extends Pick<TaintRule, 'id' | 'severity' | 'cwe' | 'target' | 'fix'> {
  harm: string;
  /** A module that the examples need as `lib`, then a flawed and a sound statement in a request handler. */
  example?: [module: string, bad: string, good: string];
}

const inHandler = (module: string, statement: string) =>
  `const lib = require('${module}');\nrequire('express')().post('/', (req, res) => {\n  ${statement}\n});`;

function rule({ harm, example, ...described }: Description): TaintRule {
  return {
    ...described,
    area: 'analysis',
    decision: 'deny',
    summary: `Untrusted data is used as ${described.target}.`,
    details: `${harm} ${described.fix} Data is followed across functions and files, and counts as safe once it has passed an allow-list, a numeric conversion, a strict pattern or a schema.`,
    examples: example && {
      language: 'javascript',
      bad: [inHandler(example[0], example[1])],
      good: [inHandler(example[0], example[2])],
    },
  };
}

export const RULE_FOR_KIND: Record<SinkKind, TaintRule> = {
  sql: rule({
    id: 'sql-injection',
    severity: 'critical',
    cwe: 89,
    target: 'SQL',
    harm: 'An attacker can read or change anything in the database.',
    fix: 'Pass values as query parameters, and pick names of columns from an allow-list.',
    example: [
      'pg',
      'new lib.Pool().query(`SELECT * FROM items WHERE id = ${req.query.id}`);',
      "new lib.Pool().query('SELECT * FROM items WHERE id = $1', [req.query.id]);",
    ],
  }),
  nosql: rule({
    id: 'nosql-injection',
    severity: 'high',
    cwe: 943,
    target: 'a database filter',
    harm: 'An object such as `{ "$ne": null }` in place of a value matches every record.',
    fix: 'Convert each value to a string or a number first, or check it with a schema.',
    example: [
      'mongoose',
      "lib.model('User').findOne({ token: req.body.token });",
      "lib.model('User').findOne({ token: String(req.body.token) });",
    ],
  }),
  command: rule({
    id: 'command-injection',
    severity: 'critical',
    cwe: 78,
    target: 'a command',
    harm: 'An attacker can run any program on the server.',
    fix: 'Run a fixed program with a list of arguments, without a shell.',
    example: ['child_process', 'lib.exec(`dig ${req.query.host}`);', "lib.execFile('dig', [req.query.host]);"],
  }),
  code: rule({
    id: 'code-injection',
    severity: 'critical',
    cwe: 94,
    target: 'code',
    harm: 'An attacker can run any code in the process.',
    fix: 'Parse the data, or look the operation up in a table, in place of evaluating it.',
    example: [
      'vm',
      'lib.runInNewContext(req.body.formula);',
      "lib.runInNewContext('a + 1', { a: Number(req.body.a) });",
    ],
  }),
  template: rule({
    id: 'template-injection',
    severity: 'critical',
    cwe: 1336,
    target: 'a template',
    harm: 'Template syntax runs code on the server.',
    fix: 'Keep the template fixed, and pass the data to it as variables.',
    example: [
      'ejs',
      'lib.render(`Hello ${req.query.name}`);',
      "lib.render('Hello <%= name %>', { name: req.query.name });",
    ],
  }),
  ldap: rule({
    id: 'ldap-injection',
    severity: 'high',
    cwe: 90,
    target: 'an LDAP filter',
    harm: 'An attacker can widen the search to other entries.',
    fix: "Escape the value with the library's function for filters, or build the filter as an object.",
    example: [
      'ldapjs',
      "lib.createClient({}).search('o=acme', { filter: `(uid=${req.body.user})` });",
      "lib.createClient({}).search('o=acme', { filter: new lib.EqualityFilter({ attribute: 'uid', value: req.body.user }) });",
    ],
  }),
  xpath: rule({
    id: 'xpath-injection',
    severity: 'high',
    cwe: 643,
    target: 'an XPath query',
    harm: 'An attacker can read any part of the document.',
    fix: 'Pass the value as an XPath variable.',
    example: [
      'xpath',
      "lib.select(`//user[@name='${req.query.name}']`, users);",
      "lib.parse('//user[@name=$name]').select({ node: users, variables: { name: req.query.name } });",
    ],
  }),
  path: rule({
    id: 'path-traversal',
    severity: 'high',
    cwe: 22,
    target: 'a file path',
    harm: 'With `..` or an absolute path, an attacker reaches files outside the intended folder.',
    fix: 'Resolve the path and check that it is inside the folder, or keep only its base name.',
    example: [
      'fs',
      'lib.readFileSync(`docs/${req.query.name}`);',
      "lib.readFileSync(`docs/${require('path').basename(req.query.name)}`);",
    ],
  }),
  xss: rule({
    id: 'cross-site-scripting',
    severity: 'high',
    cwe: 79,
    target: 'HTML',
    harm: "An attacker's link runs a script in the visitor's session.",
    fix: 'Escape the value for HTML, or use a template that escapes.',
    example: [
      'escape-html',
      'res.send(`<h1>${req.query.title}</h1>`);',
      'res.send(`<h1>${lib(req.query.title)}</h1>`);',
    ],
  }),
  ssrf: rule({
    id: 'server-side-request-forgery',
    severity: 'high',
    cwe: 918,
    target: 'the address of a request',
    harm: 'An attacker can make the server call internal services.',
    fix: 'Check the host against an allow-list, or fix it and let the data supply only the path or the query.',
    example: ['axios', 'lib.get(req.body.url);', 'lib.get(`https://api.example.com/items/${req.body.id}`);'],
  }),
  redirect: rule({
    id: 'open-redirect',
    severity: 'medium',
    cwe: 601,
    target: 'the target of a redirect',
    harm: "A link to this site can send visitors on to an attacker's.",
    fix: 'Redirect only to an allow-list, or to a path that starts with one slash and not two.',
    example: [
      './pages.js',
      'res.redirect(req.query.next);',
      "res.redirect(lib.PAGES.includes(req.query.next) ? req.query.next : '/');",
    ],
  }),
  xxe: rule({
    id: 'xml-external-entities',
    severity: 'high',
    cwe: 611,
    target: 'XML whose external entities are expanded',
    harm: 'An entity can name a local file or an internal address.',
    fix: 'Turn the expansion of entities off.',
    example: ['libxmljs', 'lib.parseXml(req.body.xml, { noent: true });', 'lib.parseXml(req.body.xml);'],
  }),
  deserialization: rule({
    id: 'unsafe-deserialization',
    severity: 'critical',
    cwe: 502,
    target: 'a serialised object',
    harm: 'This format can build any object, which runs code.',
    fix: "Use JSON, or the library's safe loader.",
    example: ['node-serialize', 'lib.unserialize(req.cookies.cart);', 'JSON.parse(req.cookies.cart);'],
  }),
  trust: rule({
    id: 'trust-boundary-violation',
    severity: 'medium',
    cwe: 501,
    target: 'trusted session state',
    harm: 'Later code believes what the session says, such as who the user is.',
    fix: 'Store what the server has looked up or validated, not what the client sent.',
    example: ['./users.js', 'req.session.role = req.body.role;', 'req.session.role = lib.find(req.body.id).role;'],
  }),
  format: rule({
    id: 'format-string-injection',
    severity: 'high',
    cwe: 134,
    target: 'a format string',
    harm: 'Placeholders in the data can read or write memory.',
    fix: 'Keep the format fixed, and pass the data as an argument.',
  }),
  sensitive: rule({
    id: 'untrusted-data',
    severity: 'high',
    cwe: 20,
    target: 'input to a call that this project marks as sensitive',
    harm: "The project's own models say that nothing derived from untrusted data may reach this call.",
    fix: 'Check the value against known ones first.',
  }),
};

export const rules = Object.values(RULE_FOR_KIND);
