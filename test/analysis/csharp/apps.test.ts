import { describe } from 'vitest';
import { inAction, inController, query, sound, twin } from './support.ts';

const store = (value = 'sort') => `public class Store { public void List(string sort) {\n${query(value)}\n} }`;
const minimal = (routes: string, rest = '') =>
  `var builder = WebApplication.CreateBuilder(args);\nvar app = builder.Build();\n${routes}\napp.Run();\n${rest}`;

describe('where requests come in', () => {
  twin(
    89,
    'parameters in a record',
    minimal(
      `app.MapGet("/", ([AsParameters] Search s, Store store) => store.List(s.«Sort¦Page.ToString()»));`,
      `record struct Search(string Sort, int Page);\n${store()}`,
    ),
  );
  twin(
    89,
    'a group that an extension method maps',
    `${minimal('app.MapItems();')}
--- Items.cs
public static class Items {
public static void MapItems(this IEndpointRouteBuilder routes) { routes.MapGroup("/items").RequireAuthorization().MapGet("/", List).WithName("a"); }
static async Task<Results<Ok<int>, NotFound>> List([AsParameters] Services services, «string?¦int» sort, CancellationToken ct) { services.Store.List($"{sort}"); return TypedResults.Ok(1); } }
public class Services(Store store) { public Store Store { get; } = store; }
${store()}`,
  );
  twin(89, 'any method', minimal(`app.Map("/a", («string¦int» sort) => {\n${query('sort')}\n});`));
  twin(
    89,
    'inline middleware',
    minimal(`app.Use(async (context, next) => {\n${query('context.Request.«Query["s"]¦Method»')}\nawait next(); });`),
  );
  twin(
    89,
    'a request delegate without a type',
    minimal(`app.MapGet("/", async context => {\n${query('context.Request.«Query["s"]¦Method»')}\n});`),
  );
  twin(
    89,
    'a page that binds all its properties',
    `«[BindProperties(SupportsGet = true)]¦» public class IndexModel : PageModel { public string Sort { get; set; } = "id";\npublic void OnGet() {\n${query('Sort')}\n} }`,
  );
  twin(
    89,
    'a bound model that a helper reads',
    `public class IndexModel(Store store) : PageModel { [BindProperty] public InputModel Input { get; set; } = new();
public class InputModel { public «string¦int» Sort { get; set; } }
public async Task<IActionResult> OnPostAsync() { await LoadAsync(); return Page(); }
private async Task LoadAsync() { store.List(Input.Sort.ToString()); } }\n${store()}`,
  );
  twin(
    89,
    'a base controller of the project',
    `public abstract class ApiBase : ControllerBase { protected string Tenant => Request.«Headers["X-Tenant"].ToString()¦Method»; }
public class Items(Store store) : ApiBase { [HttpGet] public void Get() => store.List(Tenant); }\n${store()}`,
  );
  twin(
    89,
    'a service that reads the request',
    `public interface ITenant { string Name { get; } string Get(); }
public class Tenant(IHttpContextAccessor accessor) : ITenant { public string Name => ""; public string Get() => accessor.HttpContext?.Request.«Headers["X-Tenant"].FirstOrDefault()¦Method» ?? "main"; }
public class Repository(ITenant tenant) { public void All() {\n${query('tenant.Get()')}\n} }`,
  );
  twin(
    89,
    'items that middleware leaves',
    inAction(`HttpContext.Items["s"] = «input¦"id"»;\n${query('HttpContext.Items["s"]')}`),
  );
  twin(89, 'route data', inAction(query('RouteData.«Values["sort"]¦Routers.Count»')));
  twin(
    89,
    'the whole address',
    `class Page1 : Page { void Page_Load(object s, EventArgs e) {\n${query('HttpUtility.ParseQueryString(«Request.Url.Query¦"s=id"»)["s"]')}\n} }`,
  );
  twin(
    89,
    'FastEndpoints',
    `public class Search { public «string¦int» Sort { get; set; } }\npublic class List : Endpoint<Search> { public override async Task HandleAsync(Search req, CancellationToken ct) {\n${query('req.Sort')}\n} }`,
  );
  twin(
    89,
    'an Azure function',
    `public class Functions { [Function("a")] public async Task Run([HttpTrigger("post", Route = "a/{sort}")] HttpRequestData req, «string¦int» sort) {\n${query('sort')}\n} }`,
  );
  twin(
    89,
    'a body that is read as text',
    inController(
      `[HttpPost] public async Task Post() { using var reader = new StreamReader(Request.Body);\nvar search = JsonSerializer.Deserialize<Search>(await reader.ReadToEndAsync());\n${query('search!.«Sort¦Page»')}\n}`,
      'record Search(string Sort, int Page);',
    ),
  );
  twin(
    89,
    'a dictionary of filters',
    inController(
      `[HttpGet] public void Get([FromQuery] Dictionary<string, string> filters) { foreach (var (key, value) in filters)\n${query('«key¦"id"»')}\n}`,
    ),
  );
  twin(
    89,
    'a list in a body',
    inController(
      `[HttpPost] public void Post(Report report) { var parts = report.Filters.Select(f => $"{f.«Field¦Limit»} = @p");\n${query('string.Join(" AND ", parts)')}\n}`,
      'record Report(List<Filter> Filters);\nrecord Filter(string Field, int Limit);',
    ),
  );
  twin(
    89,
    'a generic body',
    inController(
      `[HttpPost] public void Post(Paged<Filter> page) {\n${query('«page.Filter.Field¦page.Size»')}\n}`,
      'class Paged<T> { public T Filter { get; set; } public int Size { get; set; } }\nrecord Filter(string Field);',
    ),
  );
  twin(
    89,
    'a command of a grid',
    `class Page1 : Page { void Grid_RowCommand(object s, GridViewCommandEventArgs e) {\nvar box = («TextBox¦Label»)Grid.Rows[0].FindControl("a");\n${query('box.Text')}\n} }`,
  );
  twin(
    89,
    'a filter of actions',
    `class Audit : IActionFilter { public void OnActionExecuted(ActionExecutedContext context) {\n${query('context.HttpContext.Request.«Headers.UserAgent¦Method»')}\n} }`,
  );
});

describe('on the way', () => {
  twin(
    89,
    'a mediator with nested types',
    `public class Items(ISender sender) : ControllerBase { [HttpGet] public Task<int> Get(string sort) => sender.Send(new List.Query { Sort = «sort¦"id"» }); }
--- List.cs
public static class List { public class Query : IRequest<int> { public string Sort { get; init; } }
public class Handler : IRequestHandler<Query, int> { public async Task<int> Handle(Query request, CancellationToken ct) {\n${query('request.Sort')}\n} } }
--- Other.cs
public static class Other { public class Query : IRequest<int> { public string Sort { get; init; } }
public class Handler : IRequestHandler<Query, int> { public async Task<int> Handle(Query request, CancellationToken ct) {\nnew SqlCommand(request.Sort);\n} } }`,
  );
  twin(
    89,
    'a message that is the body',
    `public class Items(IMediator mediator) : ControllerBase { [HttpPost] public Task Post([FromBody] Find command, int id) => mediator.Send(command with { Id = id }); }
--- Find.cs
public sealed record Find(int Id, string Sort) : IRequest;
internal sealed class FindHandler : IRequestHandler<Find> { public async Task Handle(Find request, CancellationToken ct) {\n${query('request.«Sort¦Id»')}\n} }`,
  );
  twin(
    89,
    'a handler that is injected',
    `public class Items(IQueryHandler<Find, int> handler) : ControllerBase { [HttpGet] public Task Get(string sort) => handler.HandleAsync(new Find(«sort¦"id"»)); }
public interface IQueryHandler<TQuery, TResult> { Task<TResult> HandleAsync(TQuery query); }
public record Find(string Sort);
public class FindHandler : IQueryHandler<Find, int> { public async Task<int> HandleAsync(Find query) {\n${query('query.Sort')}\n} }`,
  );
  twin(
    89,
    'a unit of work',
    `public class Items(IUnitOfWork work) : ControllerBase { [HttpGet] public void Get(string sort) => work.Items.List(«sort¦"id"»); }
public interface IUnitOfWork { IStore Items { get; } }\npublic interface IStore { void List(string sort); }
public class UnitOfWork : IUnitOfWork { private IStore? _items; public IStore Items => _items ??= new Store(); }\n${store().replace('Store', 'Store : IStore')}`,
  );
  twin(
    89,
    'a type parameter with a constraint',
    `public class Items(Service<Store> service) : ControllerBase { [HttpGet] public void Get(string sort) => service.Run(«sort¦"id"»); }
public interface IStore { void List(string sort); }\npublic class Service<T>(T store) where T : IStore { public void Run(string s) => store.List(s); }\n${store().replace('Store', 'Store : IStore')}`,
  );
  twin(
    89,
    'a virtual method',
    `public class Items(Report report) : ControllerBase { [HttpGet] public void Get(string sort) => report.Run(«sort¦"id"»); }
public abstract class Report { public void Run(string s) => Load(s); protected virtual void Load(string s) {} }\npublic class Sales : Report { protected override void Load(string sort) {\n${query('sort')}\n} }`,
  );
  twin(
    89,
    'one of several services',
    `public class Items(IEnumerable<IStore> stores) : ControllerBase { [HttpGet] public void Get(string sort, string kind) => stores.First(s => s.Kind == kind).List(«sort¦"id"»); }
public interface IStore { string Kind { get; } void List(string sort); }\n${store().replace('Store {', 'Store : IStore { public string Kind => "a";')}`,
  );
  twin(
    89,
    'a mapper',
    inController(
      `[HttpPost] public void Post(Dto dto) { var search = mapper.Map<Search>(dto);\n${query('search.«Sort¦Page»')}\n}\nIMapper mapper;`,
      'record Dto(string Sort, int Page);\nrecord Search(string Sort, int Page);',
    ),
  );
  twin(
    89,
    'Mapster',
    inController(
      `[HttpPost] public void Post(Dto dto) => dto.Adapt<Search>().Run();`,
      `record Dto(string Sort, int Page);\nrecord Search(string Sort, int Page) { public void Run() {\n${query('«Sort¦Page»')}\n} }`,
    ),
  );
  twin(
    89,
    'a fluent builder',
    inAction(
      `new SqlCommand(new Sql().From("a").OrderBy(«input¦"id"»).Build()); ◀`,
      '',
      'class Sql { readonly List<string> _parts = new(); public Sql From(string t) { _parts.Add(t); return this; } public Sql OrderBy(string c) { _parts.Add($"ORDER BY {c}"); return this; } public string Build() => string.Join(" ", _parts); }',
    ),
  );
  twin(
    89,
    'a result type',
    inAction(
      `var result = Result<string>.Ok(«input¦"id"»);\nif (!result.IsOk) return;\n${query('result.Value')}`,
      '',
      'class Result<T> { public bool IsOk { get; private init; } public T Value { get; private init; } public static Result<T> Ok(T v) => new() { IsOk = true, Value = v }; }',
    ),
  );
  twin(89, 'a background job', inAction('BackgroundJob.Enqueue<Store>(s => s.List(«input¦"id"»));', '', store()));
  twin(
    89,
    'a cache',
    inAction(
      `await cache.GetOrCreateAsync("k", async entry => {\n${query('«input¦"id"»')}\n});`,
      'IMemoryCache cache;',
    ),
  );
  twin(89, 'a lazy service', inAction('lazy.Value.List(«input¦"id"»);', 'Lazy<Store> lazy;', store()));
  twin(
    89,
    'a dictionary that is made by LINQ',
    inAction(
      `var all = Request.Query.ToDictionary(p => p.Key, p => p.Value.ToString());\n${query('all«["s"]¦.Count»')}`,
    ),
  );
  twin(
    89,
    'a template',
    inAction(
      `var sql = new StringBuilder("SELECT * FROM a ORDER BY {s}");\nsql.Replace("{s}", «input¦"id"»);\nnew SqlCommand(sql.ToString()); ◀`,
    ),
  );
  twin(
    89,
    'a thread with an argument',
    inAction(`new Thread(Work).Start(«input¦"id"»);`, `void Work(object sort) {\n${query('sort')}\n}`),
  );
});

describe('databases', () => {
  const sql = (name: string, body: string, members = '', rest = '') =>
    twin(89, name, inAction(body.replaceAll('DATA', '«input¦"id"»'), members, rest));
  sql('Entity Framework 6', 'db.Database.SqlQuery<int>("SELECT * FROM a ORDER BY " + DATA); ◀');
  sound(
    'holes that become parameters',
    inAction(
      'db.Database.SqlQuery<int>($"SELECT * FROM a WHERE b = {input}");\nFormattableString sql = $"DELETE FROM a WHERE b = {input}";\ndb.Database.SqlQuery<int>(sql);\ndb.Database.ExecuteSql(sql);\ndb.Items.FromSqlRaw("SELECT {0}", input);',
    ),
  );
  sql(
    'a formattable string that is made by hand',
    'db.Items.FromSql(FormattableStringFactory.Create("SELECT * FROM a ORDER BY " + DATA)); ◀',
  );
  sql("Dapper on a context's connection", 'await db.Database.GetDbConnection().QueryAsync<int>(DATA); ◀');
  sql(
    "a command of a context's connection",
    'using var command = db.Database.GetDbConnection().CreateCommand();\ncommand.CommandText += DATA; ◀',
  );
  sql(
    'Dapper with a connection from a factory',
    'using var c = await factory.OpenAsync();\nawait c.ExecuteAsync(DATA); ◀',
    'IFactory factory;',
    'interface IFactory { Task<IDbConnection> OpenAsync(); }',
  );
  sql("Dapper's builder", 'var b = new SqlBuilder();\nb.Where("a = @a", new { a = input }).OrderBy(DATA); ◀');
  sql('a procedure', 'await c.ExecuteAsync($"CALL archive(\'{DATA}\')"); ◀');
  sql('SqlKata', 'new Query("a").Where("b", input).OrderByRaw(DATA); ◀');
  sql('a batch', 'new NpgsqlBatchCommand(DATA); ◀');
  sql('Cosmos DB', 'container.GetItemQueryIterator<int>(new QueryDefinition("SELECT * FROM c ORDER BY " + DATA)); ◀');
  sql('a table in memory', 'new DataTable().Select("Name = \'" + DATA + "\'"); ◀');
  sql("a helper of MySQL's", 'MySqlHelper.ExecuteDataset(connection, "SELECT * FROM a ORDER BY " + DATA); ◀');
  sql('Dynamic LINQ', 'db.Items.Where($"Name == \\"{DATA}\\""); ◀');
});

describe('other sinks', () => {
  const sink = (cwe: number, name: string, body: string, members = '') =>
    twin(cwe, name, inAction(body.replaceAll('DATA', '«input¦"a"»'), members));
  sink(
    22,
    'a file that a controller opens',
    'File(System.IO.File.OpenRead(Path.Combine(env.WebRootPath, DATA)), "a/b"); ◀',
  );
  sink(22, 'a document', 'XDocument.Load(Path.Combine(root, DATA)); ◀');
  sink(22, 'a document that is saved', 'image.Save(Path.Combine(root, DATA)); ◀');
  sink(22, 'the target of a copy', 'new FileInfo("a").CopyTo(DATA); ◀');
  sink(22, 'a reader of a variable', 'string name = DATA;\nusing var reader = new StreamReader(name); ◀');
  sink(
    22,
    'a prefix that is tested too early',
    'var p = Path.Combine(root, DATA);\nif (!p.StartsWith(root)) return;\nSystem.IO.File.Delete(p); ◀',
  );
  sink(22, 'a sequence that is removed once', 'System.IO.File.Delete(Path.Combine(root, DATA.Replace("../", ""))); ◀');
  sink(
    918,
    'a request that is built',
    'using var message = new HttpRequestMessage(HttpMethod.Get, DATA);\nawait http.SendAsync(message); ◀',
  );
  sink(
    918,
    'a host in a builder',
    'var b = new UriBuilder { Scheme = "https", Host = DATA, Path = input }; ◀\nawait http.GetAsync(b.Uri);',
  );
  sound(
    'a path in a builder',
    inAction(
      'var b = new UriBuilder("https://a.example") { Path = input, Query = input };\nawait http.GetAsync(b.Uri);',
    ),
  );
  sink(918, 'a host in a text', 'await http.GetAsync($"https://{DATA}/status"); ◀');
  sink(918, 'RestSharp', 'await new RestClient().ExecuteAsync(new RestRequest(DATA)); ◀');
  sink(918, 'Flurl', 'await DATA.GetJsonAsync<int>(); ◀');
  sink(918, 'a feed', 'XmlReader.Create("http://" + DATA); ◀');
  sink(601, 'a header by its name', 'Response.Headers["Location"] = DATA; ◀');
  sink(601, 'a challenge', 'Challenge(new AuthenticationProperties { RedirectUri = DATA }); ◀');
  sink(
    601,
    'a relative address that may have a host',
    'if (Uri.IsWellFormedUriString(input, UriKind.Relative)) Redirect(DATA); ◀',
  );
  sink(
    79,
    'a page from a builder',
    'var b = new StringBuilder("<ul>");\nb.Append($"<li>{DATA}</li>");\nContent(b.ToString(), "text/html; charset=utf-8", Encoding.UTF8); ◀',
  );
  sink(
    79,
    'bytes of a page',
    'Response.ContentType = "text/html";\nawait Response.Body.WriteAsync(Encoding.UTF8.GetBytes("<p>" + DATA)); ◀',
  );
  sink(
    79,
    'a content result from a template',
    'var page = System.IO.File.ReadAllText("a.html").Replace("{a}", DATA);\nvar r = new ContentResult { Content = page, ContentType = "text/html" }; ◀',
  );
  sink(79, 'Web API', 'new StringContent("<p>" + DATA, Encoding.UTF8, "text/html"); ◀');
  sink(79, 'a control', 'Controls.Add(new LiteralControl("<p>" + DATA)); ◀');
  sink(
    78,
    'a process with its options',
    'using var p = new Process { StartInfo = new() { FileName = "sh", Arguments = $"-c \\"ping {DATA}\\"" } }; ◀',
  );
  sink(
    78,
    'a shell with a list',
    'var info = new ProcessStartInfo { FileName = "bash", ArgumentList = { "-c", $"ping {DATA}" } }; ◀',
  );
  sink(78, 'CliWrap', 'await Cli.Wrap("git").WithArguments($"log {DATA}").ExecuteAsync(); ◀');
  sound("CliWrap's list", inAction('await Cli.Wrap("git").WithArguments(["log", "--", input]).ExecuteAsync();'));
  sink(
    611,
    'a reader with a resolver',
    'var d = new XmlDocument();\nd.XmlResolver = new XmlUrlResolver();\nd.Load(new StringReader(DATA)); ◀',
  );
  sink(
    502,
    'settings in a field',
    'JsonConvert.DeserializeObject<object>(DATA, Settings); ◀',
    'static readonly JsonSerializerSettings Settings = new() { TypeNameHandling = TypeNameHandling.All };',
  );
  sink(
    502,
    'settings of an instance',
    'JsonConvert.DeserializeObject<object>(DATA, _settings); ◀',
    'readonly JsonSerializerSettings _settings = new() { TypeNameHandling = TypeNameHandling.Auto };',
  );
  sink(
    502,
    'a formatter behind its interface',
    'formatter.Deserialize(new MemoryStream(Convert.FromBase64String(DATA))); ◀',
    'IFormatter formatter;',
  );
  sink(90, 'a search with a root', 'new DirectorySearcher(entry) { Filter = $"(cn={DATA})" }.FindOne(); ◀');
  sink(643, 'a navigator', 'new XPathDocument("a.xml").CreateNavigator().Select($"//a[@b=\'{DATA}\']"); ◀');
  sink(
    943,
    'a filter in JSON',
    'await items.Find("{ name: \'" + DATA + "\' }").ToListAsync(); ◀',
    'IMongoCollection<int> items;',
  );
});

twin(
  89,
  'a request that is first read in the arguments of an interface',
  `class Page1 : Page { IStore store = Stores.Current;
void Save_Click(object s, EventArgs e) => store.List(«Request["s"]¦"id"»); }
interface IStore { void List(string sort); }\n${store().replace('Store', 'Store : IStore')}`,
);
