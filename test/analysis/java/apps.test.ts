import { describe } from 'vitest';
import { inClass, inHandler, inServlet, sound, twin } from './support.ts';

describe('validation as it is written', () => {
  const guarded = (name: string, check: string, members = '') =>
    twin(89, name, inHandler(`${check}\njdbc.execute("SELECT 1 ORDER BY " + input); ◀`, members));
  guarded(
    'a helper that throws',
    'require(input);',
    'static void require(String s) { if (s == null || «s.length() > 20¦!s.matches("^[A-Za-z_]+$")») throw new IllegalArgumentException(s); }',
  );
  guarded(
    'a helper that answers',
    'if (!isKnown(input)) return;',
    'boolean isKnown(String s) { for (String known : KNOWN) { if («s.startsWith(known)¦known.equalsIgnoreCase(s)») return true; } return false; }\nstatic final String[] KNOWN = { "a", "b" };',
  );
  guarded('a stream of choices', 'if (Stream.of("a", "b").noneMatch(«input::contains¦input::equals»)) return;');
  guarded(
    'an array of choices',
    'if («¦!»Arrays.asList(KNOWN).contains(input)) return;',
    'static final String[] KNOWN = { "a", "b" };',
  );
  guarded(
    'a set that a static block fills',
    'if («¦!»KNOWN.contains(input)) return;',
    'static final Set<String> KNOWN = new HashSet<>(); static { KNOWN.add("a"); }',
  );
  guarded('a default in place of a bad value', 'input = "desc".equalsIgnoreCase(input) ? "DESC" : «input¦"ASC"»;');
  guarded(
    'a switch that throws',
    'switch (input) { case "a": case "b": break; default: «break¦throw new IllegalArgumentException()»; }',
  );
  guarded('a removal of other characters', 'input = input.replaceAll("«--¦[^a-zA-Z0-9_]»", "");');
  guarded(
    "Spring's Assert",
    'org.springframework.util.Assert.isTrue(input.«startsWith("a")¦matches("\\\\w{1,9}")», "bad");',
  );
  guarded("an enum's valueOf", '«¦Column.valueOf(input.toUpperCase());»', 'enum Column { A }');
  guarded(
    'a loop over characters',
    'for (char c : input.toCharArray()) if («c == 0¦!Character.isLetterOrDigit(c)») return;',
  );
  guarded(
    'a pattern in another class',
    'if (!Rules.«ANY¦NAME».matcher(input).matches()) return;',
    'static class Rules { static final Pattern ANY = Pattern.compile(".{1,9}"), NAME = Pattern.compile("\\\\p{Alnum}+"); }',
  );
  guarded(
    'a predicate from a pattern',
    'if (!«ANY¦NAME».test(input)) return;',
    'static final Predicate<String> ANY = s -> !s.isEmpty(), NAME = Pattern.compile("[a-z]+").asMatchPredicate();',
  );
  guarded(
    'a lookup that throws',
    'input = Optional.ofNullable(COLUMNS.get(input)).«orElse(input)¦orElseThrow()»;',
    'static final Map<String, String> COLUMNS = Map.of("a", "b");',
  );
  guarded(
    'a value that an Optional throws without',
    'input = Optional.of(input)«¦.filter(COLUMNS::containsKey)».orElseThrow(() -> new IllegalStateException());',
    'static final Map<String, String> COLUMNS = Map.of("a", "b");',
  );
});

describe('paths', () => {
  const read = (name: string, check: string) => twin(22, name, inHandler(`${check}\nFiles.readString(file); ◀`));
  read(
    'no dots or separators',
    'if (input.contains("«~¦..»")«¦ || input.contains("/") || input.contains("\\\\")») return; Path file = root.resolve(input);',
  );
  read(
    'a prefix without normalising',
    'Path file = root.resolve(input + ".txt")«¦.normalize()»; if (!file.startsWith(root)) return;',
  );
  read(
    'a real path',
    'Path file = Paths.get("/srv", input); if (!file.«toAbsolutePath¦toRealPath»().startsWith("/srv/")) return;',
  );
  read(
    'the parent',
    'Path file = root.resolve(input).normalize().toAbsolutePath(); if («file == null¦!file.getParent().equals(root.toAbsolutePath())») return;',
  );
  read('a base name', 'Path file = root.resolve(«input¦new File(input).getName()»);');
  read(
    'a cleaned path',
    'String name = org.springframework.util.StringUtils.cleanPath(input); «¦if (name.contains("..")) return;» Path file = root.resolve(name);',
  );
  twin(
    22,
    'a resource',
    inHandler(
      'Path file = root.resolve(input).normalize(); «¦if (!file.startsWith(root)) return;»\nnew org.springframework.core.io.UrlResource(file.toUri()); ◀',
    ),
  );
});

describe('addresses', () => {
  twin(918, 'a URI variable', inHandler('rest.getForObject(«input¦"https://a.com/{id}"», String.class, input); ◀'));
  twin(
    918,
    'a built URI',
    inHandler(
      'String url = org.springframework.web.util.UriComponentsBuilder.fromHttpUrl("https://a.com").«host¦path»(input).build().toUriString();\nrest.getForObject(url, String.class); ◀',
    ),
  );
  twin(
    918,
    'a configured base',
    inHandler(
      'rest.getForObject(«input + "/items"¦base + "/items/" + input», String.class); ◀',
      '@org.springframework.beans.factory.annotation.Value("${base}") String base;',
    ),
  );
  twin(
    918,
    'a resolved URI',
    inHandler(
      'HttpRequest.newBuilder(BASE.resolve(«input¦"/items/" + input»)).build(); ◀',
      'static final URI BASE = URI.create("https://a.com");',
    ),
  );
  twin(
    918,
    'WebClient',
    inHandler(
      'client.get().uri(«input¦"/items/" + input»).retrieve(); ◀',
      'org.springframework.web.reactive.function.client.WebClient client;',
    ),
  );
  twin(
    601,
    'a URI without a host',
    inServlet(
      'String to = request.getHeader("Referer"); if (to == null) return; URI uri = URI.create(to);\nif (uri.isAbsolute()«¦ || uri.getRawAuthority() != null») return;\nresponse.sendRedirect(to); ◀',
    ),
  );
  twin(
    601,
    'the context path',
    inServlet('response.sendRedirect(«¦request.getContextPath() + "/show?id=" + »request.getParameter("id")); ◀'),
  );
  twin(
    601,
    'a path joined with concat',
    inClass('@GetMapping String back(String to) {\nreturn "redirect:«¦/orders/»".concat(to); } ◀'),
  );
});

describe('ways in', () => {
  twin(
    89,
    'a mapping on an interface',
    `--- app/Api.java
IMPORTS interface Api { @GetMapping("/") void find(@RequestParam String name); }
--- app/App.java
IMPORTS @RestController class App implements Api { JdbcTemplate jdbc; @Override public void find(String name) {
jdbc.execute(«name¦"a"»); } } ◀`,
  );
  twin(
    89,
    'a list in the body',
    inClass(
      'record Line(String sku, int count) {} record Order(List<Line> lines) {}\n@PostMapping void add(@RequestBody Order order) { for (Line line : order.lines())\njdbc.update("UPDATE s SET a = " + line.«sku¦count»()); } ◀',
    ),
  );
  twin(
    89,
    'an optional parameter',
    inClass(
      '@GetMapping void all(@RequestParam Optional<«String¦Integer»> limit) {\njdbc.execute("SELECT 1" + limit.map(n -> " LIMIT " + n).orElse("")); } ◀',
    ),
  );
  twin(
    89,
    'a header of a filter',
    'IMPORTS class App implements Filter { Statement s; public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain) {\ns.execute("" + ((HttpServletRequest) request).«getHeader¦getIntHeader»("X")); } } ◀',
  );
  twin(
    89,
    'a generic base class',
    `--- app/App.java
IMPORTS class App { Users users; @GetMapping void all(String by) { users.sorted(by); } }
--- app/Users.java
package app; class Users extends Dao<String> { String table() { return "users"; } }
--- app/Dao.java
IMPORTS abstract class Dao<T> { EntityManager em; abstract String table(); List<T> sorted(String by) {
return em.createQuery("FROM " + table() + " ORDER BY " + «by¦"id"»).getResultList(); } } ◀`,
  );
  twin(
    89,
    "a custom fragment of Spring Data's repository",
    `--- app/App.java
IMPORTS class App { Books books; @GetMapping void all(String title) { books.search(title); } }
--- app/Books.java
package app; interface Books extends org.springframework.data.jpa.repository.JpaRepository<String, Long>, Searching {}
--- app/Searching.java
package app; interface Searching { void search(String title); }
--- app/SearchingImpl.java
IMPORTS class SearchingImpl implements Searching { EntityManager em; public void search(String title) {
em.createQuery("FROM B WHERE t = " + «title¦"?1"»); } } ◀`,
  );
  twin(
    89,
    'a callback of a template',
    inHandler('jdbc.query(connection ->\nconnection.prepareStatement(«input¦"a"»), row -> 1); ◀'),
  );
  twin(
    79,
    'a page from a builder',
    inServlet(
      'StringBuilder page = new StringBuilder("<ul>"); for (String tag : request.getParameterMap().keySet()) page.append("<li>").append(«tag¦escape(tag)»);\ntry (PrintWriter out = response.getWriter()) { out.print(page); } } ◀\nstatic String escape(String s) { StringBuilder b = new StringBuilder(); for (int i = 0; i < s.length(); i++) { char c = s.charAt(i); if (c == \'<\') b.append("&lt;"); else b.append(c); } return b.toString();',
    ),
  );
  twin(
    78,
    'a command that is split',
    inHandler('Runtime.getRuntime().exec(«("ping " + input).split(" ")¦new String[] { "ping", input }»); ◀'),
  );
  twin(
    78,
    'a command that a builder is given later',
    inHandler(
      'ProcessBuilder builder = new ProcessBuilder();\nbuilder.command(«"/bin/sh", "-c", String.format("ls %s", input)¦"/bin/sh", "-c", "ls \\"$1\\"", "sh", input»); ◀',
    ),
  );
  twin(
    502,
    'a stream that checks its classes',
    inHandler(
      'new «ObjectInputStream¦Checked»(new ByteArrayInputStream(input.getBytes())).readObject(); ◀',
      'static class Checked extends ObjectInputStream { Checked(InputStream in) { super(in); } protected Class<?> resolveClass(ObjectStreamClass c) { return null; } }',
    ),
  );
  twin(
    611,
    'a factory that a constructor sets up',
    inHandler(
      'factory.newDocumentBuilder().parse(new ByteArrayInputStream(input.getBytes())); ◀',
      'final DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();\nApp() { try { factory.«setValidating(false)¦setFeature(NO_DOCTYPE, true)»; } catch (ParserConfigurationException e) { throw new Error(e); } }\nstatic final String NO_DOCTYPE = "http://apache.org/xml/features/disallow-doctype-decl";',
    ),
  );
});

sound(
  'an ordinary controller',
  inClass(`Repository repository; org.slf4j.Logger log;
interface Repository extends org.springframework.data.repository.CrudRepository<Item, Long> { List<Item> findByName(String name); }
static class Item { Long id; String name; Long getId() { return id; } }
@PostMapping("/items") ResponseEntity<Item> add(@RequestBody Item item) { log.info("adding {}", item); Item saved = repository.save(item);
  return ResponseEntity.created(URI.create("/items/" + saved.getId())).body(saved); }
@GetMapping("/items") String list(@RequestParam(required = false) String name, org.springframework.ui.Model model, HttpSession session) {
  if (name != null && !name.isBlank()) model.addAttribute("items", repository.findByName(name.trim()));
  session.setAttribute("lastSearch", name); return "items/list"; }
@PostMapping("/items/{id}") String edit(@PathVariable String id) { jdbc.update("UPDATE i SET a = 1 WHERE id = ?", id); return "redirect:/items/" + id; }`),
);
