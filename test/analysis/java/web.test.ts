import { describe } from 'vitest';
import { inClass, inHandler, inServlet, sound, twin } from './support.ts';

describe('servlets', () => {
  twin(
    79,
    'a parameter in a page',
    inServlet(
      'PrintWriter out = response.getWriter(); String q = request.getParameter("q");\nout.println("<p>" + «q¦org.owasp.encoder.Encode.forHtml(q)»); ◀',
    ),
  );
  twin(
    79,
    'a content type',
    inServlet(
      'response.setContentType("«text/html¦text/plain»");\nresponse.getWriter().write(request.getHeader("X")); ◀',
    ),
  );
  twin(
    79,
    'a hand-written escape',
    inServlet(
      'String q = String.valueOf(request.getParameter("q")).replace("&", "&amp;")«¦.replace("<", "&lt;").replace(">", "&gt;")»;\nresponse.getWriter().append("<p>").append(q); ◀',
    ),
  );
  twin(
    78,
    'the body',
    inServlet(
      'String line = new BufferedReader(new InputStreamReader(request.getInputStream())).readLine();\nnew ProcessBuilder(«"sh", "-c", "dig " + line¦"dig", line»).start(); ◀',
    ),
  );
  twin(
    501,
    'a role in the session',
    inServlet('request.getSession().setAttribute("«role¦lastSearch»", request.getParameter("r")); ◀'),
  );
  twin(
    601,
    'a local redirect',
    inServlet(
      'String to = request.getParameter("to");\nif (to == null || !to.startsWith("/")«¦ || to.startsWith("//")») to = "/";\nresponse.sendRedirect(to); ◀',
    ),
  );
  twin(
    22,
    'an upload',
    inServlet(
      'Part part = request.getPart("f"); String name = part.getSubmittedFileName();\nFiles.copy(part.getInputStream(), Paths.get("up").resolve(«name¦Paths.get(name).getFileName()»)); ◀',
    ),
  );
});

describe('Spring', () => {
  twin(
    89,
    'a service behind an interface',
    `--- app/App.java
IMPORTS class App { private final Orders orders; App(Orders orders) { this.orders = orders; }
@GetMapping("/") Object list(@RequestParam(defaultValue = "id") String sort) { return orders.sorted(sort); } }
--- app/Orders.java
package app; public interface Orders { Object sorted(String by); }
--- app/jdbc/JdbcOrders.java
package app.jdbc; import app.Orders; import java.util.Set;
class JdbcOrders implements Orders { private static final Set<String> COLUMNS = Set.of("id");
org.springframework.jdbc.core.JdbcTemplate jdbc;
public Object sorted(String by) { «¦if (!COLUMNS.contains(by.toLowerCase())) throw new IllegalArgumentException();»
return jdbc.query("SELECT * FROM o ORDER BY " + by, (row, n) -> row.getString(1)); } } ◀`,
  );
  twin(
    89,
    'a typed parameter',
    inClass('@GetMapping("/{id}") void one(@PathVariable «String¦UUID» id) {\njdbc.execute("SELECT " + id); } ◀'),
  );
  twin(
    89,
    'a route with a pattern',
    inClass('@GetMapping("/{id«¦:[0-9]+»}") void one(@PathVariable String id) {\njdbc.execute("SELECT " + id); } ◀'),
  );
  twin(
    89,
    'a bound form',
    inClass(
      'static class Form { String name; Sort sort; String getName() { return name; } Sort getSort() { return sort; } } enum Sort { A }\n@PostMapping void save(@ModelAttribute Form form) {\njdbc.execute("SELECT " + form.«getName¦getSort»()); } ◀',
    ),
  );
  twin(
    89,
    'a map of parameters',
    inClass(
      '@GetMapping void all(@RequestParam Map<String, String> given) { StringBuilder b = new StringBuilder("SELECT 1"); List<Object> values = new ArrayList<>();\ngiven.forEach((key, value) -> { «¦if (!Set.of("a").contains(key)) return;» b.append(" AND ").append(key).append(" = ?"); values.add(value); });\njdbc.queryForList(b.toString(), values.toArray()); } ◀',
    ),
  );
  twin(
    89,
    'Bean Validation',
    inClass(
      'record Form(@jakarta.validation.constraints.Pattern(regexp = "«.+¦[a-z]+»") String name) {}\n@PostMapping void save(@jakarta.validation.Valid @RequestBody Form form) {\njdbc.execute("SELECT " + form.name()); } ◀',
    ),
  );
  twin(
    89,
    'the signed-in user',
    inClass(
      'record User(String name) {}\n@GetMapping void me(@«ModelAttribute¦org.springframework.security.core.annotation.AuthenticationPrincipal» User user) {\njdbc.execute("SELECT " + user.name()); } ◀',
    ),
  );
  twin(601, 'a view name', inClass('@GetMapping String back(String to) {\nreturn "redirect:«¦/orders/»" + to; } ◀'));
  twin(
    601,
    'a Location header',
    inClass(
      '@GetMapping ResponseEntity<Void> go(@RequestParam String to) { URI uri = URI.create(to);\n«¦if (!"example.com".equals(uri.getHost())) throw new IllegalArgumentException();»\nreturn ResponseEntity.status(302).location(uri).build(); } ◀',
    ),
  );
  twin(
    79,
    'a page as text',
    inClass(
      '@GetMapping(value = "/", produces = MediaType.TEXT_HTML_VALUE) String hello(@RequestParam String name) {\nreturn "Hello " + «name¦org.springframework.web.util.HtmlUtils.htmlEscape(name)»; } ◀',
    ),
  );
  twin(
    22,
    'a multipart file',
    inClass(
      '@PostMapping void up(@RequestParam org.springframework.web.multipart.MultipartFile file) throws IOException {\nFiles.copy(file.getInputStream(), root.resolve(«file.getOriginalFilename()¦UUID.randomUUID().toString()»)); } ◀',
    ),
  );
  twin(
    94,
    'an expression',
    inHandler(
      'new org.springframework.expression.spel.standard.SpelExpressionParser().parseExpression(«input¦"#a + 1"»).getValue(); ◀',
    ),
  );
  sound(
    'text and JSON responses',
    inClass(
      '@GetMapping String a(String name) { return "Saved " + name; }\n@GetMapping ResponseEntity<?> b(String name) { return ResponseEntity.ok(Map.of("name", name)); }',
    ),
  );
});

twin(
  79,
  'JAX-RS',
  'import javax.ws.rs.*; class App { @GET @Produces("«text/html¦text/plain»") public String get(@QueryParam("q") String q) {\nreturn "<b>" + q; } } ◀',
);

describe('libraries', () => {
  twin(
    89,
    'JPA',
    inHandler(
      '«em.createQuery("FROM B WHERE t = \'" + input + "\'")¦em.createQuery("FROM B WHERE t = :t").setParameter("t", input)».getResultList(); ◀',
      'EntityManager em;',
    ),
  );
  twin(
    89,
    'placeholders for a list',
    inHandler(
      'List<String> ids = Arrays.asList(input.split(","));\nString marks = String.join(",", «ids¦Collections.nCopies(ids.size(), "?")»);\nvar statement = source.getConnection().prepareStatement("SELECT 1 WHERE a IN (" + marks + ")"); ◀',
      'DataSource source;',
    ),
  );
  twin(
    89,
    'a compiled pattern',
    inHandler(
      'if (!NAME.matcher(input).«find¦matches»()) return;\njdbc.execute(input); ◀',
      'static final Pattern NAME = Pattern.compile("[a-z_]+");',
    ),
  );
  twin(
    89,
    'a list of errors',
    inHandler(
      'List<String> errors = new ArrayList<>();\nif («input.length() > 9¦!input.matches("\\\\d+")») errors.add("bad");\nif (!errors.isEmpty()) return;\njdbc.execute(input); ◀',
    ),
  );
  twin(
    89,
    'a check of each character',
    inHandler('if (!input.chars().«anyMatch¦allMatch»(Character::isLetterOrDigit)) return;\njdbc.execute(input); ◀'),
  );
  twin(
    78,
    'a list of arguments',
    inHandler(
      'List<String> command = new ArrayList<>(List.of(«"bash", "-c"¦"git", "log", "--"»)); command.add(input);\nnew ProcessBuilder(command).start(); ◀',
    ),
  );
  twin(
    22,
    'a canonical path',
    inHandler(
      'File base = new File("/srv"), file = new File(base, input);\nif (!file.«getPath¦getCanonicalPath»().startsWith(base.getCanonicalPath() + File.separator)) return;\nnew FileInputStream(file).close(); ◀',
    ),
  );
  twin(
    22,
    'an entry of an archive',
    'IMPORTS import java.util.zip.*; class App { void unzip(ZipInputStream zip, Path to) throws IOException { ZipEntry entry;\nwhile ((entry = zip.getNextEntry()) != null) { Path out = to.resolve(entry.getName()).normalize();\n«¦if (!out.startsWith(to)) continue;»\nFiles.copy(zip, out); } } } ◀',
  );
  twin(918, 'RestTemplate', inHandler('rest.getForObject("https://«¦api.example.com/»" + input, String.class); ◀'));
  twin(
    918,
    'HttpClient',
    inHandler(
      'URI uri = new URI(input); if (!«"https".equals(uri.getScheme())¦Set.of("a.com").contains(uri.getHost().toLowerCase())») return;\nHttpRequest.newBuilder().uri(uri).GET().build(); ◀',
    ),
  );
  twin(
    918,
    'URL',
    inHandler(
      'URL url = new URL(input); «¦if (!url.getHost().endsWith(".example.com")) return;»\nurl.openStream().close(); ◀',
    ),
  );
  twin(
    611,
    'a parser from a helper',
    inHandler(
      'parser().parse(new org.xml.sax.InputSource(new StringReader(input))); ◀',
      'DocumentBuilder parser() throws Exception { var factory = DocumentBuilderFactory.newInstance();\nfactory.«setNamespaceAware(true)¦setFeature("http://apache.org/xml/features/disallow-doctype-decl", true)»; return factory.newDocumentBuilder(); }',
    ),
  );
  twin(
    611,
    'StAX',
    inHandler(
      'var factory = javax.xml.stream.XMLInputFactory.newInstance(); factory.setProperty(javax.xml.stream.XMLInputFactory.«IS_COALESCING¦SUPPORT_DTD», false);\nfactory.createXMLStreamReader(new StringReader(input)); ◀',
    ),
  );
  twin(
    502,
    'an object stream',
    inHandler(
      'byte[] bytes = Base64.getDecoder().decode(input);\ntry (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) { «¦in.setObjectInputFilter(filter);»\nin.readObject(); } ◀',
      'ObjectInputFilter filter;',
    ),
  );
  twin(
    90,
    'LDAP',
    inHandler(
      'context.search("ou=a", «"(uid=" + input + ")"¦"(uid={0})", new Object[] { input }», null); ◀',
      'javax.naming.directory.DirContext context;',
    ),
  );
  twin(
    643,
    'XPath',
    inHandler(
      'javax.xml.xpath.XPathFactory.newInstance().newXPath().evaluate("//a[@b=«\'" + input + "\'¦$b»]", (Object) null); ◀',
    ),
  );
});

twin(
  89,
  "the project's own annotation",
  `${inClass('@GetMapping void me(@«RequestParam¦SignedIn» String name) {\njdbc.execute(name); } ◀')}\n--- app/SignedIn.java\npackage app; @interface SignedIn {}`,
);
