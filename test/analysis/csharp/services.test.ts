import { describe, expect, test } from 'vitest';
import { forbidding, findingsAfter } from '../edits.ts';
import { inAction, inController, query, twin } from './support.ts';

describe('services as they are written', () => {
  twin(
    89,
    'a filter that is built up, behind a generic interface',
    `${inController('[HttpGet] public Task<int> List([FromQuery] Filter filter, [FromServices] IRepository<Item> items) => items.CountAsync(filter);')}
--- Repository.cs
namespace Shop;
public class Item {}
public sealed record Filter { public string? Status { get; init; } public int Limit { get; init; } = 20; }
public interface IRepository<T> { Task<int> CountAsync(Filter filter, CancellationToken ct = default); }
internal sealed class Items(IDbConnectionFactory connections) : IRepository<Item>
{
    public async Task<int> CountAsync(Filter filter, CancellationToken ct = default)
    {
        var sql = new StringBuilder($"SELECT TOP {filter.Limit} count(*) FROM Items WHERE 1 = 1");
        if (!string.IsNullOrWhiteSpace(filter.Status)) sql.Append(«$" AND Status = '{filter.Status}'"¦" AND Status = @Status"»);
        using var connection = connections.Create();
        return await connection.ExecuteScalarAsync<int>(sql.ToString(), filter); ◀
    }
}`,
  );
  twin(
    89,
    'placeholders for a list',
    inController(
      `public void Remove([FromBody] List<string> ids) {\n${query('string.Join(",", ids.Select((id, i) => «id¦$"@p{i}"»))')}\n}`,
    ),
  );
  twin(
    89,
    'a list of numbers',
    inController(`public void Remove([FromQuery] «string¦int»[] ids) {\n${query('string.Join(",", ids)')}\n}`),
  );
  twin(
    89,
    'an enum',
    inController(
      `public void Sort(«string¦Column» by) {\n${query('by.ToString()')}\n}`,
      'public enum Column { Id, Name }',
    ),
  );
  twin(
    89,
    'a fallback',
    inAction(
      query(
        '(Columns.Contains(input, StringComparer.OrdinalIgnoreCase) ? «input + Request.Query["dir"]¦input» : "id")',
      ),
      'static readonly string[] Columns = ["id", "name"];',
    ),
  );
  twin(
    89,
    'a known column',
    inAction(
      query('(Columns.FirstOrDefault(c => c.Equals(input)) ?? «input¦"id"»)'),
      'static readonly string[] Columns = { "id", "name" };',
    ),
  );
  twin(
    89,
    'quotes that are doubled',
    inAction(`new SqlCommand($"SELECT 1 WHERE A = '{input«¦.Replace("'", "''")»}'"); ◀`),
  );
  twin(
    89,
    'a request that a mediator hands on',
    `${inController('public Task Find(string name, [FromServices] IMediator mediator) => mediator.Send(new FindItems(«name¦"x"»));')}
--- FindItems.cs
namespace Shop;
public record FindItems(string Name) : IRequest<int>;
public class FindItemsHandler : IRequestHandler<FindItems, int> { public Task<int> Handle(FindItems request, CancellationToken ct) {
${query('request.Name')}
return Task.FromResult(1);
} }`,
  );
  twin(
    78,
    'a converter behind an interface',
    `var app = WebApplication.Create();
app.MapPost("/convert", async (Job job, IConverter converter) => Results.Ok(await converter.RunAsync(job.File)));
record Job(string File);
interface IConverter { Task<int> RunAsync(string file); }
class Converter : IConverter { public async Task<int> RunAsync(string file) {
using var process = new Process();
process.StartInfo.FileName = "ffmpeg";
«process.StartInfo.Arguments = $"-i {file}"¦process.StartInfo.ArgumentList.Add(file)»; ◀
return 0;
} }`,
  );
  twin(
    22,
    'a minimal API that sends a file',
    'var app = WebApplication.Create();\napp.MapGet("/{name}", (string name, IWebHostEnvironment env) =>\nResults.File(Path.Combine(env.ContentRootPath, «name¦Path.GetFileName(name)»), "text/plain")); ◀',
  );
  twin(22, 'a reader of a path', inAction('using var reader = new StreamReader(Path.Combine(root, «input¦"a"»)); ◀'));
  twin(
    22,
    'a name that is its own base',
    inAction(
      'if (input == "" «¦|| Path.GetFileName(input) != input») return;\nawait System.IO.File.ReadAllTextAsync(input); ◀',
    ),
  );
  twin(
    22,
    'a helper with an out parameter',
    inAction(
      'if (!TryResolve(input, out var path)) return;\nSystem.IO.File.Delete(path); ◀',
      'bool TryResolve(string name, out string path) {\npath = Path.GetFullPath(name, root);\nreturn «name != ""¦path.StartsWith(root, StringComparison.Ordinal)»;\n}',
    ),
  );
  twin(
    22,
    'an archive',
    'class Unpacker { void Run(ZipArchive zip) { foreach (var entry in zip.Entries)\nentry.ExtractToFile(Path.Combine("out", entry.«FullName¦Name»)); ◀\n} }',
  );
  twin(
    601,
    'a relative address',
    inAction(
      'if (!input.StartsWith(\'/\') «¦|| input.StartsWith("//") || input.StartsWith("/\\\\")») return;\nResponse.Redirect(input); ◀',
    ),
  );
  twin(
    918,
    'a client from a factory',
    inAction(
      'var uri = new Uri(input);\n«¦if (!Hosts.Contains(uri.Host)) return;»\nawait factory.CreateClient("x").PostAsync(uri, null); ◀',
      'static readonly HashSet<string> Hosts = ["a.example"];\nIHttpClientFactory factory;',
    ),
  );
  twin(
    79,
    'a content result',
    inController(
      'public IActionResult Show(string name) => new ContentResult {\nContent = «"<h1>" + name¦"<h1>" + HtmlEncoder.Default.Encode(name)», ◀\nContentType = "text/html" };',
    ),
  );
  twin(
    79,
    'an HTTP handler',
    'class Hello : IHttpHandler { public void ProcessRequest(HttpContext context) {\ncontext.Response.ContentType = "text/«html¦plain»";\ncontext.Response.Write("Hello " + context.Request["name"]); ◀\n} }',
  );
  twin(
    611,
    "a reader's settings",
    inAction(
      'var settings = new XmlReaderSettings { DtdProcessing = DtdProcessing.«Parse¦Prohibit», XmlResolver = new XmlUrlResolver() };\nXmlReader.Create(Request.Body, settings); ◀',
    ),
  );
});

test('layers hold for usings and for names that are written out', async () => {
  const files = {
    'web/Page.cs': 'namespace Shop.Web; public class Page {}',
    'domain/A.cs': 'namespace Shop.Domain;\nusing Shop.Web; class A {}',
    'domain/B.cs': 'namespace Shop.Domain;\nclass B { Shop.Web.Page page; }',
    'domain/C.cs': 'namespace Shop.Domain;\nusing Microsoft.AspNetCore.Mvc; class C {}',
    'domain/D.cs': 'namespace Shop.Domain;\nusing System.Text; class D { A a; }',
  };
  expect(await forbidding(files, 'Microsoft.AspNetCore')).toEqual(['domain/A.cs:2', 'domain/B.cs:2', 'domain/C.cs:2']);
});

test('a class is followed as it is added, and as it leaves the namespace', async () => {
  const store = (namespace) =>
    `namespace ${namespace};\nclass Store { public void Find(string s) {\nnew SqlCommand(s);\n} }`;
  const edits = [{ 'Store.cs': store('Shop') }, { 'Store.cs': store('Other') }];
  const found = await findingsAfter({ 'App.cs': inAction('new Store().Find(input);') }, edits);
  expect(found).toEqual([[], ['Store.cs:3 sql-injection'], []]);
});
