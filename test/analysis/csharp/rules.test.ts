import { describe } from 'vitest';
import { inAction, sound, twin } from './support.ts';

const inClass = (members: string) => `record Item(string Name);\nclass Work {\n${members}\n}`;
const inMethod = (body: string) => inClass(`void Run(string name, List<Item> items) {\n${body}\n}`);

describe('settings', () => {
  twin(328, 'a hash of a password', inClass('byte[] Store(byte[] password) =>\n«MD5¦SHA256».HashData(password); ◀'));
  twin(327, 'a mode', inMethod('using var aes = Aes.Create();\naes.Mode = CipherMode.«ECB¦CBC»; ◀'));
  twin(
    329,
    'an IV of zeros',
    inMethod('using var aes = Aes.Create();\naes.IV = «new byte[16]¦RandomNumberGenerator.GetBytes(16)»; ◀'),
  );
  twin(338, 'a token', inClass('int ResetToken() =>\n«Random.Shared.Next¦RandomNumberGenerator.GetInt32»(1000); ◀'));
  twin(
    295,
    'a certificate check',
    inMethod(
      'new HttpClientHandler { ServerCertificateCustomValidationCallback = (_, _, _, errors) => «true¦errors == 0» }; ◀',
    ),
  );
  twin(
    614,
    'a cookie',
    inAction('Response.Cookies.Append("session", input, new CookieOptions { HttpOnly = true«¦, Secure = true» }); ◀'),
  );
  twin(942, 'any origin', inMethod('Policy.SetIsOriginAllowed(_ => true)«.AllowCredentials()¦»; ◀'));
});

describe('null', () => {
  twin(
    476,
    'a failed look-up',
    inMethod('if («!¦»Table.TryGetValue(name, out var item))\nConsole.Write(item.Name); ◀'),
  );
  twin(
    476,
    'a search',
    inMethod('var item = items.«FirstOrDefault¦First»(each => each.Name == name);\nConsole.Write(item.Name); ◀'),
  );
  twin(
    476,
    'a pattern',
    inClass('void Show(Item? item) {\nif (item is «¦not »null && item.Name != "") Console.Write(1); ◀\n}'),
  );
  twin(
    476,
    'a row',
    inAction(
      'var item = await db.Items.FindAsync(input)«¦ ?? throw new KeyNotFoundException()»;\nConsole.Write(item.Name); ◀',
    ).replace('DbContext {}', 'DbContext { public DbSet<Item> Items => Set<Item>(); }'),
  );
  sound(
    'guards',
    inClass(`void A(Item? item) { ArgumentNullException.ThrowIfNull(item); Console.Write(item.Name); }
void B(Item? item) { if (item is { Name.Length: > 0 } known) Console.Write(known.Name + item.Name); }
void C(string? text, int? count) { if (!string.IsNullOrEmpty(text)) Console.Write(text.Length + count.ToString()); }
void D(Item? item) { item ??= new(""); Console.Write(item.Name); }
void E(Item? item) => item.Show();
void F(Item? item) { switch (item) { case null: return; default: Console.Write(item.Name); break; } }
string G(Item? item) => item switch { null => "", _ => item.Name };`) +
      '\nstatic class Items { public static void Show(this Item? item) {} }',
  );
});

describe('bugs', () => {
  twin(
    772,
    'a writer of a path',
    inClass('void Log(string path) {\n«¦using »var writer = new StreamWriter(path, true); ◀\nwriter.Write(1);\n}'),
  );
  twin(252, 'a result that is not returned', inAction('if (input == "") «¦return »NotFound(); ◀'));
  twin(
    772,
    'a stream',
    inMethod('«¦using »var reader = new StreamReader(File.OpenRead(name)); ◀\nConsole.Write(reader.ReadLine());'),
  );
  twin(
    772,
    'a connection',
    inMethod('var c = new SqlConnection(name); ◀\nc.Open();\nnew SqlCommand("", c).ExecuteNonQuery();\n«¦c.Close();»'),
  );
  twin(664, 'a list that its loop changes', inMethod('foreach (var item in items«¦.ToList()»)\nitems.Remove(item); ◀'));
  twin(252, 'a result that is dropped', inMethod('«¦name = »name.Trim(); ◀'));
  twin(674, 'a property that reads itself', inClass('string _name;\nstring Name =>\n«Name¦_name»; ◀'));
  twin(390, 'an error that is not thrown', inMethod('«¦throw »new ArgumentException(name); ◀'));
});
