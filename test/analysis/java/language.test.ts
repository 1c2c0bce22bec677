import { describe } from 'vitest';
import { inClass, inHandler, sound, twin } from './support.ts';

const run = (text: string) => `jdbc.execute(${text}); ◀`;
const flows = (name: string, body: string, members?: string) => twin(89, name, inHandler(body, members));

describe('expressions and statements', () => {
  flows(
    'a text block',
    `String sql = """\n  SELECT * FROM t\n  WHERE a = «'%s'¦%d»\n  """.formatted(input);\n${run('sql')}`,
  );
  flows(
    'a switch expression',
    `String s = switch (input) { case "a", "b" -> input; default -> { yield «input¦"a"»; } };\n${run('s')}`,
  );
  flows(
    'a case that falls through',
    `String s = ""; switch (2) { case 2: s = "x"; «¦break;» case 3: s = input; }\n${run('s')}`,
  );
  flows(
    'a pattern in a switch',
    `Object o = input;\nString s = switch (o) { case Integer n -> "n" + n; case String t when t.length() > 1 -> «t¦"t"»; default -> ""; };\n${run('s')}`,
  );
  flows('a pattern in a test', `Object o = input;\nif (!(o instanceof «String¦Integer» s)) return;\n${run('"" + s')}`);
  flows(
    'a labelled continue',
    `outer: for (String a : input.split(",")) { for (int i = 0; i < 2; i++) { «¦if (!a.matches("[a-z]+"))» «break¦continue outer»; }\n${run('«a¦"x"»')} }`,
  );
  flows(
    'variables of one name in two blocks',
    `{ String s = input; }\nfor (String s : List.of(«input¦"a"»))\n${run('s')}`,
  );
  flows(
    'an array of arrays',
    `String[][] rows = new String[2][2]; rows[0][1] = input; rows[1][1] = "a";\n${run('rows[«0¦1»][1]')}`,
  );
  flows('variable arguments', `all("a", input);`, `void all(String... parts) {\n${run('parts[«1¦0»]')} }`);
  flows(
    'an exception',
    `try { throw new IllegalStateException(«input¦"a"»); } catch (IllegalStateException e) {\n${run('e.getMessage()')} }`,
  );
  flows(
    'a constant that turns a branch off',
    `String s = OPEN ? input : "a";\n${run('s')}`,
    'static final boolean OPEN = «true¦false»;',
  );
  flows('a lambda', `Function<String, String> f = x -> «x¦"a"»;\n${run('f.apply(input)')}`);
  flows(
    'a reference to a method',
    `Consumer<String> f = «this::query¦App::ignore»; f.accept(input);`,
    `static void ignore(String s) {}\nvoid query(String s) {\n${run('s')} }`,
  );
});

describe('classes', () => {
  flows(
    'overloads by type',
    `${run('pick(«input¦input.length()»)')}`,
    'String pick(String s) { return s; }\nString pick(int n) { return "n"; }',
  );
  flows(
    'a field and a method of one name',
    `${run('new Q().sort(«input¦"a"»).text()')}`,
    'static class Q { String sort; Q sort(String sort) { this.sort = sort; return this; } String text() { return sort; } }',
  );
  flows(
    'a record',
    `var pair = new Pair(input, "a");\n${run('pair.«left¦right»()')}`,
    'record Pair(String left, String right) {}',
  );
  flows(
    'a compact constructor that validates',
    `${run('new Name(input).value()')}`,
    'record Name(String value) { Name { if («value.isEmpty()¦!value.matches("\\\\w+")») throw new IllegalArgumentException(); } }',
  );
  flows(
    'a chain of constructors',
    `${run('new B(input).«a¦b»')}`,
    'static class A { String a, b; A(String a, String b) { this.a = a; this.b = b; } }\nstatic class B extends A { B(String a) { this(a, "b"); } B(String a, String b) { super(a, b); } }',
  );
  flows(
    'an inner class',
    `App app = new App(); app.kept = «input¦"a"»; Inner inner = app.new Inner();\n${run('inner.get()')}`,
    'String kept; class Inner { String get() { return kept; } }',
  );
  flows('an anonymous class', `new Thread(new Runnable() { public void run() {\n${run('«input¦"a"»')} } }).start();`);
  flows(
    'a class that extends Thread',
    `new Job(«input¦"a"»).start();`,
    `class Job extends Thread { final String s; Job(String s) { this.s = s; } public void run() {\n${run('s')} } }`,
  );
  flows(
    'double braces',
    `Map<String, String> m = new HashMap<>() {{ put("a", input); put("b", "c"); }};\n${run('m.get("«a¦b»")')}`,
  );
  flows(
    'an enum',
    `${run('«input¦Sort.valueOf(input).column»')}`,
    'enum Sort { NAME("n"); final String column; Sort(String column) { this.column = column; } }',
  );
  twin(
    89,
    'a static import, an inherited field and a default method',
    `--- app/App.java
IMPORTS import static app.db.Sql.*; import app.db.Base;
class App extends Base { @GetMapping void handle(String input) { send(where(input)); } }
--- app/db/Sql.java
package app.db; public class Sql { public static String where(String s) { return "a = " + «s¦Integer.parseInt(s)»; } }
--- app/db/Base.java
package app.db; public abstract class Base implements Sends { protected java.sql.Statement statement; public java.sql.Statement open() { return statement; } }
--- app/db/Sends.java
package app.db; interface Sends { java.sql.Statement open(); default void send(String s) {
open().execute(s); } } ◀`,
  );
  twin(
    89,
    'a static field that another class reads',
    `${inHandler('Box.value = «input¦"a"»; new Reader().read();')}
--- app/Box.java
package app; class Box { static String value; }
--- app/Reader.java
IMPORTS class Reader { Statement statement; void read() {
statement.execute(Box.value); } } ◀`,
  );
  twin(
    89,
    "Lombok's accessors, constructors and builders",
    `--- app/App.java
IMPORTS import lombok.*;
@RequiredArgsConstructor class App { private final Store store;
@PostMapping void handle(@RequestBody Form form) { store.find(Filter.builder().name(form.getName()).page("" + form.getPage()).build()); } }
--- app/Form.java
package app; import lombok.Data; @Data class Form { private String name; private int page; }
--- app/Filter.java
package app; import lombok.*; @Value @Builder class Filter { String name; String page; }
--- app/Store.java
IMPORTS class Store { JdbcTemplate jdbc; void find(Filter filter) {
jdbc.execute("SELECT " + filter.«getName¦getPage»()); } } ◀`,
  );
});

describe('collections', () => {
  flows(
    'a list by index',
    `List<String> l = new ArrayList<>(); l.add("a"); l.add(input); l.add(0, "b");\n${run('l.get(«2¦1»)')}`,
  );
  flows(
    'a removed value',
    `Set<String> l = new HashSet<>(); l.add(input); l.add("a"); l.remove(«"a"¦input»);\n${run('l.iterator().next()')}`,
  );
  flows(
    'a queue',
    `Queue<String> q = new ArrayDeque<>(); q.add(«"a"¦input»); q.add(«input¦"a"»); q.remove();\n${run('q.peek()')}`,
  );
  flows(
    'a stack',
    `Deque<String> q = new ArrayDeque<>(); q.push(«"a"¦input»); q.push(«input¦"a"»);\n${run('q.pop()')}`,
  );
  flows(
    'the entries of a map',
    `Map<String, String> m = new HashMap<>(); m.put("a", input);\nfor (Map.Entry<String, String> e : m.entrySet())\n${run('e.«getValue¦getKey»()')}`,
  );
  flows(
    'a stream',
    `String s = Arrays.stream(input.split(",")).map(String::trim)«¦.map(Long::parseLong).map(String::valueOf)».collect(Collectors.joining(","));\n${run('s')}`,
  );
  flows(
    'a stream that is filtered',
    `List<String> l = Stream.of(input.split(",")).filter(«s -> s.length() > 0¦ALLOWED::contains»).toList();\n${run('String.join(",", l)')}`,
    'static final Set<String> ALLOWED = Set.of("a");',
  );
  flows(
    'an Optional',
    `String s = Optional.ofNullable(input)«¦.filter(x -> x.matches("[a-z]+"))».orElse("a");\n${run('s')}`,
  );
  flows(
    'a builder that a helper fills',
    `StringBuilder b = new StringBuilder("SELECT 1"); where(b, input);\n${run('b.toString()')}`,
    'void where(StringBuilder b, String s) { b.append(" WHERE a = ").append(«s¦"?"»); }',
  );
  flows(
    'a builder that is emptied',
    `StringBuilder b = new StringBuilder(input); b.«insert(0, "a")¦setLength(0)»;\n${run('b.toString()')}`,
  );
  flows(
    'an insertion into a builder',
    `StringBuilder b = new StringBuilder("SELECT "); b.insert(7, «input¦"a"»);\n${run('b.toString()')}`,
  );
  flows(
    'a joiner',
    `StringJoiner j = new StringJoiner(" AND ", "WHERE ", ""); j.add(«input¦"a = ?"»);\n${run('j.toString()')}`,
  );
  flows(
    'a future',
    `CompletableFuture.supplyAsync(() -> input).thenApply(s -> «s¦"a"»).thenAccept(s ->\n${run('s').replace(';', ');')}`,
  );
});

sound(
  'syntax that is newer than the grammar',
  `import module java.base;
class App { App(int n) { if (n < 0) throw new Error(); this(); } App() {}
int f(Object o, String @Nullable ... rest) { return switch (o) { case Integer _, Long _ -> 1; case Map.Pair(var a) -> 2; case @Unused("a") String s -> 4; default -> 3; }; } }`,
);
sound('a file without a class', 'String greeting = "Hi";\nvoid main() { System.out.println(greeting); }');
sound(
  'declarations of every kind',
  inClass(
    '@interface Mark { int value() default 1; }\nsealed interface S permits T {}\nenum E { A { int f() { return 1; } }; int f() { return 0; } }\nstatic { int n = 0x1F + 017 + 0b1 + 1_0; }\n{ jdbc = null; }',
  ),
);

describe('objects and recursion', () => {
  flows(
    'objects that are linked before data arrives',
    `Node a = new Node(), b = new Node(); a.link(b); «b¦a».text = input;\n${run('a.next.text')}`,
    'static class Node { String text; Node next; void link(Node other) { next = other; } }',
  );
  flows(
    'a recursion that counts down',
    'down(input, 100);',
    `void down(String s, int n) { if (n > 0) down(s, n - 1); else\n${run('«s¦"a"»')} }`,
  );
});
