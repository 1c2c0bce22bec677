import { describe } from 'vitest';
import { inClass, inHandler, inServlet, sound, twin } from './support.ts';

const query = (value: string) => `jdbc.execute("SELECT * FROM items ORDER BY " + ${value}); ◀`;
const file = (name: string, code: string) => `\n--- app/${name}.java\nIMPORTS\n${code}`;
const sink = (cwe: number, name: string, body: string, members = '') =>
  twin(cwe, name, inHandler(body.replaceAll('DATA', '«input¦"a"»'), members));
const store =
  file('Store', 'interface Store { void list(String sort); }') +
  file(
    'SqlStore',
    `@Repository class SqlStore implements Store { JdbcTemplate jdbc; public void list(String sort) {\n${query('sort')}\n} }`,
  );

describe('on the way', () => {
  twin(
    89,
    'a request that is first read in the arguments of an interface',
    inClass('Store store;\nvoid run(HttpServletRequest r) { store.list(«r.getParameter("s")¦"id"»); }') + store,
  );
  twin(
    89,
    'a service that reads the request',
    inClass(`Tenants tenants;\nvoid run() {\n${query('tenants.current()')}\n}`) +
      file('Tenants', 'interface Tenants { String current(); }') +
      file(
        'Headers',
        'class Headers implements Tenants { HttpServletRequest request;\npublic String current() { return «request.getHeader("t")¦"a"»; } }',
      ),
  );
  twin(
    89,
    'the request of the thread',
    inClass(
      `void run() { var r = ((org.springframework.web.context.request.ServletRequestAttributes) org.springframework.web.context.request.RequestContextHolder.getRequestAttributes()).getRequest();\n${query('r.«getHeader("t")¦getMethod()»')}\n}`,
    ),
  );
  twin(
    89,
    'one of several strategies',
    inHandler('stores.get("a").list(«input¦"id"»);', 'Map<String, Store> stores;') + store,
  );
  twin(
    89,
    'a provider',
    inHandler(
      'stores.getObject().list(«input¦"id"»);',
      'org.springframework.beans.factory.ObjectProvider<Store> stores;',
    ) + store,
  );
  twin(
    89,
    'a type parameter with a bound',
    inHandler('service.run(«input¦"id"»);', 'Service<SqlStore> service;') +
      file('Service', 'class Service<T extends Store> { T store; void run(String s) { store.list(s); } }') +
      store,
  );
  twin(
    89,
    'a hook that a subclass fills',
    inHandler('report.run(«input¦"id"»);', 'Report report;') +
      file('Report', 'abstract class Report { void run(String s) { load(s); } void load(String s) {} }') +
      file('Sales', `class Sales extends Report { JdbcTemplate jdbc; void load(String s) {\n${query('s')}\n} }`),
  );
  twin(
    89,
    'a mapper that is generated',
    inClass(
      `Mapper mapper;\n@PostMapping("/") void run(@RequestBody Dto dto) {\n${query('mapper.toSearch(dto).«sort¦page»()')}\n}`,
    ) +
      file(
        'Mapper',
        '@org.mapstruct.Mapper interface Mapper { Search toSearch(Dto dto); }\nrecord Dto(String sort, int page) {}\nrecord Search(String sort, int page) {}',
      ),
  );
  twin(
    89,
    'properties that are copied',
    inClass(
      `@PostMapping("/") void run(@RequestBody Dto dto) { var s = new Search();\norg.springframework.beans.BeanUtils.copyProperties(dto, s);\n${query('s.«sort¦page»')}\n}\nstatic class Dto { String sort; int page; }\nstatic class Search { String sort; int page; }`,
    ),
  );
  twin(
    89,
    'a body that is read by hand',
    inClass(
      `void run(HttpServletRequest r) throws Exception { Search s = new com.fasterxml.jackson.databind.ObjectMapper().readValue(r.getReader(), Search.class);\n${query('s.«sort¦page»()')}\n}\nrecord Search(String sort, int page) {}`,
    ),
  );
  sink(89, 'a future', `CompletableFuture.supplyAsync(() -> DATA).thenAccept(s -> {\n${query('s')}\n});`);
  sink(89, 'a joiner', `var j = new StringJoiner(",");\nj.add(DATA);\n${query('j')}`);
  sink(
    89,
    'a transaction',
    `tx.executeWithoutResult(status -> {\n${query('DATA')}\n});`,
    'org.springframework.transaction.support.TransactionTemplate tx;',
  );
  sink(
    89,
    'a local of the thread',
    `SORT.set(DATA);\n${query('SORT.get()')}`,
    'static final ThreadLocal<String> SORT = new ThreadLocal<>();',
  );
  sound('an empty text', inHandler(`if (input.length() == 0)\n${query('input')}`));
});

describe('sinks', () => {
  sink(
    89,
    'MyBatis with a substitution',
    'items.find(DATA, input);',
    'Items items;\ninterface Items {\n@Select("SELECT * FROM a WHERE b = #{b} ORDER BY ${by}") ◀\nList<String> find(@Param("by") String sort, String b); }',
  );
  sink(
    89,
    'MyBatis-Plus',
    'new com.baomidou.mybatisplus.core.conditions.query.QueryWrapper<String>().last("LIMIT " + DATA); ◀',
  );
  sink(89, 'Querydsl', 'com.querydsl.core.types.dsl.Expressions.stringTemplate(DATA); ◀');
  sink(
    78,
    'a shell in a list',
    'List<String> all = new ArrayList<>(List.of("sh", "-c"));\nall.add("ping " + DATA);\nnew ProcessBuilder(all).start(); ◀',
  );
  sink(78, 'Commons Exec', 'org.apache.commons.exec.CommandLine.parse("ping " + DATA); ◀');
  sink(22, 'Commons IO', 'org.apache.commons.io.FileUtils.readFileToByteArray(new File("a", DATA)); ◀');
  sink(22, 'an image', 'javax.imageio.ImageIO.read(new File("a", DATA)); ◀');
  sink(918, 'OkHttp', 'new okhttp3.Request.Builder().url(DATA).build(); ◀');
  sink(918, 'Jsoup', 'org.jsoup.Jsoup.connect(DATA).get(); ◀');
  sink(918, 'an image at an address', 'javax.imageio.ImageIO.read(new URL(DATA)); ◀');
  sink(918, 'the client of JAX-RS', 'jakarta.ws.rs.client.ClientBuilder.newClient().target(DATA); ◀');
  sink(
    502,
    'SerializationUtils',
    'org.springframework.util.SerializationUtils.deserialize(Base64.getDecoder().decode(DATA)); ◀',
  );
  twin(
    79,
    'a chain of writes',
    inServlet('response.getWriter().append("<p>").append("a").append(«request.getParameter("a")¦"a"»); ◀'),
  );
});

describe('paths that are checked by hand', () => {
  const open = 'new FileInputStream("data/" + name); ◀';
  twin(
    22,
    'the part after the last slash',
    inHandler(`String name = input.substring(input.lastIndexOf('«-¦/»') + 1);\n${open}`),
  );
  twin(
    22,
    'the same when there is a slash',
    inHandler(
      `String name = input;\nint at = name.lastIndexOf('/');\nif (at >= 0) name = name.substring(«0, at¦at + 1»);\n${open}`,
    ),
  );
  twin(
    22,
    'steps upward that are resolved',
    inHandler(`String name = "/" + input;
while (true) { int at = name.indexOf("/«.¦..»/");\nif (at < 0) break;\nif (at == 0) return;
name = name.substring(0, name.lastIndexOf('/', at - 1)) + name.substring(at + 3); }\n${open}`),
  );
  twin(22, 'an empty file', inHandler('File f = new File("data", «input¦"a"»);\nif (f.length() == 0) f.delete(); ◀'));
});
