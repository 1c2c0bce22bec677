import { describe } from 'vitest';
import { inAction, query, sound, twin } from './support.ts';

const flow = (name: string, body: string, members = '', rest = '') => twin(89, name, inAction(body, members, rest));

describe('values', () => {
  flow('interpolation', query('$"{«input¦input.Length»,5} {{x}}"'));
  flow('a raw string', query('$$"""{"a": {{«input¦1»}}}"""'));
  flow('a format', query('string.Format("{«1¦0»}", "id", input)'));
  flow('a builder', `var b = new StringBuilder();\nb.Append("a").AppendFormat("{0}", «input¦1»);\n${query('b')}`);
  flow(
    'an object initialiser',
    `Filter f = new() { Sort = input, Name = "id" };\n${query('f.«Sort¦Name»')}`,
    '',
    'class Filter { public string Sort { get; set; } public string Name { get; set; } }',
  );
  flow(
    'a property with a body',
    `var f = new Filter();\nf.Sort = input;\n${query('f.Sort')}`,
    '',
    'class Filter { string _sort; public string Sort { get => _sort; set { _sort = «value¦"id"»; } } }',
  );
  flow('a record', `var (a, b) = new Pair(input, "id");\n${query('«a¦b»')}`, '', 'record Pair(string A, string B);');
  flow(
    'a copy of a record',
    `var p = new Pair("id", "id") with { «A¦B» = input };\n${query('p.A')}`,
    '',
    'record Pair(string A, string B);',
  );
  flow('a tuple', query('Split(input).«Text¦Column»'), '(string Text, string Column) Split(string s) => (s, "id");');
  flow('an anonymous object', `var o = new { input, Other = "id" };\n${query('o.«input¦Other»')}`);
  flow('a list by position', `List<string> all = ["id", input];\n${query('all[«^1¦0»]')}`);
  flow('the first of a list', query('new List<string> { "id", input }.«Last¦First»()'));
  flow(
    'a dictionary',
    `var all = new Dictionary<string, string> { { "id", input } };\nforeach (var pair in all)\n${query('pair.«Value¦Key»')}`,
  );
  flow(
    'a key that is taken',
    `var all = new Dictionary<string, string> { ["«b¦a»"] = "id" };\nall.TryAdd("a", input);\n${query('all["a"]')}`,
  );
  flow(
    'an indexer',
    `var box = new Box();\nbox[1] = input;\n${query('box[1]')}`,
    '',
    'class Box { string held; public string this[int i] { get => held; set => held = «value¦"id"»; } }',
  );
  flow(
    'an operator',
    query('(new Box(input) + new Box("id")).Text'),
    '',
    'record Box(string Text) { public static Box operator +(Box a, Box b) => «a¦b»; }',
  );
  flow(
    'an out parameter',
    `Pick(input, out var v);\n${query('v')}`,
    'void Pick(string s, out string v) { v = «s¦"id"»; }',
  );
  flow('params', query('At(«1¦0», "id", input)'), 'string At(int i, params string[] all) => all[i];');
  flow('LINQ', query('string.Join(",", input.Split(\',\').Select(s => «s.Trim()¦int.Parse(s)»))'));
  flow('a query', query('(from s in input.Split(\',\') «¦where s == "id"» select s).First()'));
  flow(
    'an iterator',
    query('All(input).«Last¦First»()'),
    'IEnumerable<string> All(string s) { yield return "id"; yield return s; }',
  );
});

describe('control', () => {
  flow(
    'a local function that is called before it is written',
    `Run();\nreturn;\nvoid Run() {\n${query('«input¦"id"»')}\n}`,
  );
  flow('a delegate', `Func<string, string> f = s => «s¦"id"»;\n${query('f?.Invoke(input)')}`);
  flow('an event', `Changed += s =>\n${query('s')}\nChanged?.Invoke(«input¦"id"»);`, 'event Action<string> Changed;');
  flow('a task', `var v = await Task.Run(() => «input¦"id"»).ConfigureAwait(false);\n${query('v')}`);
  flow('a branch of #if', `var v = "id";\n#if «!¦»DEBUG\nv = input;\n#else\nv = "name";\n#endif\n${query('v')}`);
  flow(
    'a private field that never changes',
    `if (on)\n${query('input')}`,
    'private bool on = false;\n«void Start() { on = true; }¦»',
  );
  flow(
    'a positional pattern',
    `if (new Pair(input, "id") is Pair(var a, var b))\n${query('«a¦b»')}`,
    '',
    'record Pair(string A, string B);',
  );
});

describe('projects', () => {
  twin(
    89,
    'the namespace that is used, of two with one class',
    `using Shop.«Old¦New»;\n${inAction('new Store().Find(input);')}
--- Old/Store.cs
namespace Shop.Old { class Store { public void Find(string s) {
${query('s')}
} } }
--- New/Store.cs
namespace Shop.New { class Store { public void Find(string s) {} } }`,
  );
  twin(
    89,
    'a global using, a partial class and an extension method',
    `${inAction('new Store().Find(input);')}
--- Usings.cs
global using Data;
--- Store.cs
namespace Data;
partial class Store { public void Find(string s) => Run(s.Cleaned()); }
static class Texts { public static string Cleaned(this string s) => Regex.Replace(s, "«;¦[^a-z]»", ""); }
--- Store.Sql.cs
namespace Data;
partial class Store { void Run(string s) {
${query('s')}
} }`,
  );
  flow(
    'a base constructor',
    'new Child(input).Run();',
    '',
    `class Parent(string sort) { public void Run() {\n${query('sort')}\n} }\nclass Child : Parent { public Child(string s) : base(«s¦"id"») {} }`,
  );
  flow(
    'a service that is asked for',
    'HttpContext.RequestServices.GetRequiredService<IStore>().Find(«input¦"id"»);',
    '',
    `interface IStore { void Find(string s); }\nclass Store : IStore { void IStore.Find(string s) {\n${query('s')}\n} }`,
  );
  sound(
    'a property with the name of its type',
    'record Brand(int Id);\nrecord Item(Brand Brand) { public int Code => Brand.Id; }',
  );
});

describe('validation', () => {
  flow(
    'a set',
    `if («¦!»Allowed.Contains(input)) return;\n${query('input')}`,
    'static readonly HashSet<string> Allowed = new(StringComparer.Ordinal) { "id" };',
  );
  flow(
    'a table',
    `if (!Columns.TryGetValue(input, out var c)) c = «input¦"id"»;\n${query('c')}`,
    'static readonly Dictionary<string, string> Columns = new() { ["a"] = "id" };',
  );
  flow(
    'a switch expression',
    query('input switch { "a" or "b" => input, _ => «input¦throw new ArgumentException()» }'),
  );
  flow('a pattern', `if (input is «null¦not ("id" or "name")» || input.Length > 9) return;\n${query('input')}`);
  flow('a switch', `switch (input) { case "id": case "name": break; default: «break¦return»; }\n${query('input')}`);
  flow(
    'a generated regex',
    `if (!Word().IsMatch(input)) return;\n${query('input')}`,
    '[GeneratedRegex(@"«\\w+¦^\\w+$»")] private static partial Regex Word();',
  );
  flow('a match', `if (!Regex.Match(input, "«.+¦^[a-z]+$»").Success) return;\n${query('input')}`);
  flow('every character', `if («¦!»input.All(char.IsLetterOrDigit)) return;\n${query('input')}`);
  flow('an enum', `if (!Enum.TryParse<DayOfWeek>(input, out var day)) «{}¦return;»\n${query('input')}`);
  flow(
    'a helper that throws',
    `Check(input);\n${query('input')}`,
    'static void Check(string s) { if (!Guid.TryParse(s, out _)) «Console.Write(s)¦throw new FormatException()»; }',
  );
});
