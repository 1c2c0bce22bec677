import { describe } from 'vitest';
import { inClass, inHandler, inServlet, twin } from './support.ts';

const query = (name: string, body: string, members = '') => twin(89, name, inHandler(body, members));

describe('SQL', () => {
  query(
    'conditions in a list',
    'List<String> parts = new ArrayList<>(); parts.add("1 = 1"); if (input != null) parts.add(«"a = " + input¦"a = ?"»);\njdbc.queryForList("SELECT 1 WHERE " + parts.stream().collect(Collectors.joining(" AND "))); ◀',
  );
  query(
    'a reduction',
    'String all = Arrays.stream(input.split(",")).map(s -> «"\'" + s + "\'"¦"?"»).reduce("", (a, b) -> a + "," + b);\njdbc.execute("SELECT " + all); ◀',
  );
  query(
    'named parameters',
    'var values = new org.springframework.jdbc.core.namedparam.MapSqlParameterSource().addValue("a", input);\nnamed.query("SELECT 1 WHERE a = " + «input¦":a"», values, (r, n) -> 1); ◀',
    'org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate named;',
  );
  query(
    'a placeholder that is replaced',
    'jdbc.execute(SQL.replace("{by}", «input¦"id"»)); ◀',
    'static final String SQL = "SELECT 1 ORDER BY {by}";',
  );
  query('MessageFormat', 'jdbc.execute(java.text.MessageFormat.format("SELECT {0} FROM {1}", "a", «input¦"t"»)); ◀');
  query(
    'a map that is collected',
    'Map<String, String> all = Arrays.stream(input.split(";")).collect(Collectors.toMap(s -> s, s -> s));\nfor (var entry : all.entrySet()) jdbc.update("UPDATE t SET a = " + «entry.getValue()¦"?", entry.getValue()»); ◀',
  );
  query(
    'a computed entry',
    'Map<String, List<String>> all = new HashMap<>(); all.computeIfAbsent("a", k -> new ArrayList<>()).add(«input¦"b"»);\njdbc.execute(all.get("a").get(0)); ◀',
  );
  query(
    'JSON',
    'var node = new com.fasterxml.jackson.databind.ObjectMapper().readTree(input);\njdbc.execute("SELECT " + node.path("a").«asText¦asInt»()); ◀',
  );
  query(
    'a class read from JSON',
    'Form form = mapper.readValue(input, Form.class);\njdbc.execute("SELECT " + form.«getName¦getCount»()); ◀',
    'com.fasterxml.jackson.databind.ObjectMapper mapper; static class Form { String name; int count; String getName() { return name; } int getCount() { return count; } }',
  );
  query('a default for a missing value', 'jdbc.execute(Objects.requireNonNullElse(«input¦"a"», "b")); ◀');
  query(
    'a transaction callback',
    'transactions.execute(status ->\njdbc.update("DELETE FROM " + «input¦"t"»)); ◀',
    'org.springframework.transaction.support.TransactionTemplate transactions;',
  );
  query(
    'a strategy from a map',
    'finders.get("a").find(input);',
    'Map<String, Finder> finders; interface Finder { void find(String s); } class Sql implements Finder { public void find(String s) {\njdbc.execute(«s¦"a"»); } } ◀',
  );
  query(
    'every handler of a list',
    'for (Finder finder : finders) finder.find(input);',
    'List<Finder> finders; interface Finder { void find(String s); } class Sql implements Finder { public void find(String s) {\njdbc.execute(«s¦"a"»); } } ◀',
  );
  twin(
    89,
    'a sort order',
    inClass(
      '@GetMapping void all(org.springframework.data.domain.Pageable page) { for (var order : page.getSort())\njdbc.execute("SELECT 1 ORDER BY " + «order.getProperty()¦page.getPageSize() + order.getDirection().name()»); } ◀',
    ),
  );
  twin(
    89,
    'a bean of parameters',
    'import jakarta.ws.rs.*; class App { java.sql.Statement s; static class Filter { @QueryParam("a") String a; @QueryParam("n") int n; }\n@GET public void all(@BeanParam Filter filter) {\ns.execute("SELECT " + filter.«a¦n»); } } ◀',
  );
});

describe('other sinks', () => {
  twin(
    918,
    'a RequestEntity',
    inHandler(
      'URI uri = org.springframework.web.util.UriComponentsBuilder.fromUriString(«input¦"https://a.com"»).queryParam("q", input).build().toUri();\nrest.exchange(RequestEntity.get(uri).build(), String.class); ◀',
    ),
  );
  twin(
    918,
    'a built URI whose host is tested',
    inHandler(
      'URI uri = org.springframework.web.util.UriComponentsBuilder.fromUriString(input).build().encode().toUri(); «¦if (!"a.com".equals(uri.getHost())) return;»\nrest.getForObject(input, String.class); ◀',
    ),
  );
  twin(918, 'an image', inHandler('javax.imageio.ImageIO.read(new URL(«input¦"https://a.com/" + input»)); ◀'));
  twin(
    918,
    'a URL relative to a base',
    inHandler('new URL(new URL("https://a.com/"), «input¦"items/" + input»).openStream().close(); ◀'),
  );
  twin(
    601,
    'a view in a variable',
    inClass(
      '@PostMapping String login(@RequestParam(required = false) String next) { boolean isLocal = next != null && next.startsWith("/")«¦ && !next.startsWith("//")»;\nreturn "redirect:" + (isLocal ? next : "/"); } ◀',
    ),
  );
  twin(
    601,
    'headers',
    inClass(
      '@GetMapping ResponseEntity<Void> go(String to) { HttpHeaders headers = new HttpHeaders();\nheaders.add(HttpHeaders.LOCATION, «to¦"/go/" + to»); ◀\nreturn new ResponseEntity<>(headers, HttpStatus.FOUND); }',
    ),
  );
  twin(
    79,
    'a formatted page',
    inClass(
      '@GetMapping ResponseEntity<String> page(String q) { String html = """\n<h1>%s</h1>\n""".formatted(«q¦org.apache.commons.text.StringEscapeUtils.escapeHtml4(q)»);\nreturn ResponseEntity.ok().contentType(MediaType.TEXT_HTML).body(html); } ◀',
    ),
  );
  twin(
    79,
    'bytes of a page',
    inServlet(
      'response.setContentType("text/html"); String q = "" + request.getParameter("q");\nresponse.getOutputStream().write(("<p>" + «q¦q.length()»).getBytes()); ◀',
    ),
  );
  twin(
    78,
    "a list's shell",
    inHandler(
      'List<String> command = new ArrayList<>(); command.add("sh"); command.add("-c"); command.add("tar " + «input¦Integer.parseInt(input)»);\nRuntime.getRuntime().exec(command.toArray(new String[0])); ◀',
    ),
  );
  twin(
    78,
    'a shell from a constant',
    inHandler(
      'new ProcessBuilder().directory(root.toFile()).command(«SHELL, "-lc", "git " + input¦"git", input»).start(); ◀',
      'static final String SHELL = "/usr/local/bin/bash";',
    ),
  );
  twin(
    22,
    'a deletion in a stream',
    inHandler(
      'for (Path file : Stream.of(input.split(","))«¦.filter(s -> s.matches("\\\\w+"))».map(root::resolve).toList())\nFiles.deleteIfExists(file); ◀',
    ),
  );
  twin(
    22,
    'a path relative to the root',
    inHandler(
      'Path file = root.resolve(input).normalize(); «¦if (root.relativize(file).startsWith("..")) return;»\nFiles.size(file); Files.delete(file); ◀',
    ),
  );
  twin(
    22,
    'a test for existence before the check',
    inHandler(
      'File file = new File("/srv", input).getCanonicalFile(); if (!file.isFile()«¦ || !file.toPath().startsWith(root)») return;\nFiles.readAllBytes(file.toPath()); ◀',
    ),
  );
  twin(
    611,
    'JAXB',
    inHandler(
      'var unmarshaller = jakarta.xml.bind.JAXBContext.newInstance(App.class).createUnmarshaller(); var factory = SAXParserFactory.newInstance(); «¦factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);»\nvar source = new javax.xml.transform.sax.SAXSource(factory.newSAXParser().getXMLReader(), new org.xml.sax.InputSource(new StringReader(input))); ◀\nunmarshaller.unmarshal(source);',
    ),
  );
  twin(
    611,
    'an uploaded document',
    inClass(
      '@PostMapping void up(org.springframework.web.multipart.MultipartFile file) throws Exception { DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance(); «¦harden(factory);»\nDocumentBuilder builder = factory.newDocumentBuilder(); try (InputStream in = file.getInputStream()) {\nbuilder.parse(in); } } ◀\nstatic void harden(DocumentBuilderFactory f) throws Exception { f.setAttribute(javax.xml.XMLConstants.ACCESS_EXTERNAL_DTD, ""); }',
    ),
  );
  twin(
    502,
    'YAML in a field',
    inHandler(
      'yaml.load(input); ◀',
      'final org.yaml.snakeyaml.Yaml yaml = new org.yaml.snakeyaml.Yaml(«¦new org.yaml.snakeyaml.constructor.SafeConstructor(null)»);',
    ),
  );
  twin(
    94,
    'a script',
    inHandler(
      'var engine = new javax.script.ScriptEngineManager().getEngineByName("js"); engine.put("a", input);\nengine.eval(«input¦"a + 1"»); ◀',
    ),
  );
  twin(
    1336,
    'FreeMarker',
    inHandler('new freemarker.template.Template("t", new StringReader(«input¦"${a}"»), null); ◀'),
  );
  twin(
    943,
    'a query document',
    inHandler(
      'collection.find(«org.bson.Document.parse("{a: \'" + input + "\'}")¦com.mongodb.client.model.Filters.eq("a", input)»); ◀',
      'com.mongodb.client.MongoCollection<Object> collection;',
    ),
  );
});

describe('null', () => {
  const uses = (name: string, body: string, members: string) => twin(476, name, inHandler(`${body} ◀`, members));
  uses(
    'a table of constants',
    'Plan plan = PLANS.«get(input)¦getOrDefault(input, new Plan(1))»;\nplan.price();',
    'record Plan(int price) {} static final Map<String, Plan> PLANS = Map.of("a", new Plan(1));',
  );
  uses(
    'a finder over a stream',
    'String found = find(input); «¦if (found == null) return;»\nfound.length();',
    'List<String> all; String find(String key) { return all.stream().filter(s -> s.equals(key)).findFirst().orElse(null); }',
  );
  uses(
    'a row',
    'String found = find(input); «¦Objects.requireNonNull(found);»\nfound.length();',
    'String find(String key) { List<String> rows = jdbc.queryForList("SELECT 1", String.class, key); return rows.isEmpty() ? null : rows.get(0); }',
  );
  uses(
    'a map that is passed in',
    'String found = rates.get(input); «¦if (found == null) throw new IllegalStateException();»\nfound.length();',
    'final Map<String, String> rates; App(Map<String, String> rates) { this.rates = rates; }',
  );
  uses(
    'a number that is unboxed',
    'Integer count = counts.«get(input)¦getOrDefault(input, 0)»;\nint next = count + 1;',
    'final Map<String, Integer> counts = new HashMap<>();',
  );
  uses(
    'a finder behind an interface',
    'String found = users.byName(input); «¦if (found == null) return;»\nfound.length();',
    'Users users; interface Users { String byName(String name); } static class Known implements Users { final Map<String, String> all = new ConcurrentHashMap<>(); public String byName(String name) { return all.get(name); } }',
  );
  uses(
    'a number that is assigned',
    '\nint count = counts.«get(input)¦getOrDefault(input, 0)»;',
    'Map<String, Integer> counts;',
  );
  twin(
    476,
    'no session yet',
    inServlet('HttpSession session = request.getSession(«false¦true»);\nsession.invalidate(); ◀'),
  );
});
