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

describe('what is certain', () => {
  /** The input is replaced unless the code's outcome is in doubt. */
  const replaced = (name: string, body: string, members = '', rest = '') =>
    flow(name, `${body}\n${query('input')}`, members, rest);
  const reset = 'input = "id";';
  const holder =
    'class Holder(string text) : IDisposable { public string Text = text;\npublic void Set(string s) { Text = s; }';

  replaced('an empty text', 'if (input.Length «>¦!=» «5¦0») return;');
  replaced('a length is never negative', `if (input.Length > «1¦-1») ${reset}`);
  replaced(
    'a length beside itself',
    `var last = input.Length - 1;\nif (last < «Request.Path.Value¦input».Length) ${reset}`,
  );
  replaced('the length of a constant', `var s = "abc";\nif (s is { Length: «4¦3» }) ${reset}`);
  replaced('a constant that matches', `if (Regex.IsMatch("AB", @"[ab]+\\z"«¦, RegexOptions.IgnoreCase»)) ${reset}`);
  replaced(
    'the class of a new object',
    `object o = new Box(input);\nif (o is «Other¦Box») ${reset}`,
    '',
    'record Box(string S);\nrecord Other(string S);',
  );
  replaced('an object of constants', `if (new Point(1, 2) is (1, «3¦2»)) ${reset}`, '', 'record Point(int X, int Y);');
  replaced(
    'a key that was stored',
    'var all = new Dictionary<string, string>();\n«if (Request.IsHttps)¦» all[input] = "id";\nall.TryAdd(input, input);\ninput = all[input];',
  );
  replaced(
    'a key that is taken out',
    'var all = new Dictionary<string, string>();\nall[input] = «input¦"id"»;\nif (all.Remove(input, out var held)) input = held;',
  );
  replaced(
    'an element that was added',
    `var all = new HashSet<string> { «"a"¦input» };\nif (all.Contains(input)) ${reset}`,
  );
  replaced(
    'a proper subset',
    `var (a, b) = (new HashSet<string> { input }, new HashSet<string> { input«¦, "a"» });\nif (a.IsProperSubsetOf(b)) ${reset}`,
  );
  replaced(
    'a superset',
    'if («¦!»Allowed.IsSupersetOf([input])) return;',
    'static readonly HashSet<string> Allowed = ["id"];',
  );
  replaced('a task that is awaited', `«¦await» Task.Run(() => { ${reset} });`);
  replaced('a thread that is joined', `var t = new Thread(() => { ${reset} });\nt.Start();\n«¦t.Join();»`);
  replaced('a counter', `var n = 0;\nInterlocked.Increment(ref n);\nif (n == «0¦1») ${reset}`);
  replaced(
    'a member of null',
    `string Name() => «"a"¦null»;\nvar s = Name();\ntry { var n = s.Length; } catch (Exception) { ${reset} }`,
  );
  replaced(
    'an index out of range',
    `int[] all = [1];\nvar at = «0¦1»;\ntry { var n = all[at]; } catch (Exception) { ${reset} }`,
  );
  replaced('a division by zero', `var by = «1¦0»;\ntry { var n = 1 / by; } catch (Exception) { ${reset} }`);
  replaced(
    'a filter',
    `var n = «2¦1»;\ntry { throw new Exception(); } catch (Exception) when (n == 1) { ${reset} } catch (Exception) {}`,
  );
  replaced(
    'a static field that was just set',
    `Flags.On = true;\n«Flags.Load();¦»\nif (Flags.On) ${reset}`,
    '',
    'static class Flags { public static bool On; public static void Load() { On = false; } }',
  );
  replaced(
    'disposal',
    'var h = new Holder(input);\n«¦using (h) {}»\ninput = h.Text;',
    '',
    `${holder}\npublic void Dispose() { Text = ""; } }`,
  );
  replaced(
    'a delegate that is taken away',
    'var h = new Holder("id");\nAction<string> all = s => {};\nall += h.Set;\n«¦all -= h.Set;»\nall.Invoke(input);\ninput = h.Text;',
    '',
    `${holder} }`,
  );
  replaced(
    'an event with accessors',
    'var h = new Holder("id");\nBus.Sent += h.Set;\nBus.Send(input);\ninput = h.Text;',
    '',
    `${holder} }\nstatic class Bus { static Action<string> all;\npublic static event Action<string> Sent { add { «all += value;¦» } remove {} }\npublic static void Send(string s) => all?.Invoke(s); }`,
  );
  replaced(
    'conversions',
    'Column c = input;\ninput = (string)c;',
    '',
    'record Column(string Name) { public static implicit operator Column(string s) => new(«s¦s == "name" ? s : "id"»);\npublic static explicit operator string(Column c) => c.Name; }',
  );
  replaced(
    'an explicit implementation',
    'input = ((«IRaw¦ISafe»)new Both()).Read(input);',
    '',
    'interface IRaw { string Read(string s); }\ninterface ISafe { string Read(string s); }\nclass Both : IRaw, ISafe { string IRaw.Read(string s) => s; string ISafe.Read(string s) => "id"; }',
  );
  replaced(
    'a pointer into an array',
    'string[] all = ["id", input];\nfixed (string* p = all) { input = *(p + «1¦0»); }',
  );
  replaced('a text is a string', `string s = input;\nobject o = s;\nif (o is «Uri¦string») ${reset}`);
  replaced('a match in either case', `if (Regex.IsMatch("aB", "a«¦(?i)»b")) ${reset}`);
  replaced(
    'an array that is cleared',
    'var bytes = Encoding.UTF8.GetBytes(input);\nArray.Clear(bytes«, 0, 1¦»);\ninput = Encoding.UTF8.GetString(bytes);',
  );
  replaced('the shortest text', 'input = (from s in new[] { input, "«id¦»" } orderby s.Length select s).First();');
  replaced('a sorted query', 'input = (from s in new[] { "id", input } «orderby s descending¦» select s).First();');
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
