import { describe } from 'vitest';
import { inHandler, inMain, query, sound, twin } from './support.ts';

const flow = (name: string, body: string, rest = '') => twin(89, name, inHandler(body, rest));

describe('values', () => {
  flow(
    'several results',
    `a, b := split(input)\n_, _ = a, b\n${query('«a¦b»')}`,
    'func split(s string) (string, string) { return s, "id" }',
  );
  flow(
    'named results',
    `v, _ := pick(input)\n${query('v')}`,
    'func pick(s string) (v string, err error) { v = «s¦"id"»; return }',
  );
  flow('a swap', `a, b := input, "id"\na, b = b, a\n${query('«b¦a»')}`);
  flow('a shadowed variable', `v := "id"\nif len(input) > 0 { v «=¦:=» input; _ = v }\n${query('v')}`);
  flow('a write through a pointer', `v, u := "id", "id"\np := &«v¦u»\n*p = input\n${query('v')}`);
  flow(
    'a pointer parameter',
    `var v string\nset(&v, input)\n${query('v')}`,
    'func set(p *string, s string) { *p = «s¦"id"» }',
  );
  flow('a map by key', `m := map[string]string{"a": input, "b": "id"}\n${query('m[«"a"¦"b"»]')}`);
  flow(
    'the keys and values of a map',
    `for k, v := range map[string]string{"id": input} {\n_, _ = k, v\n${query('«v¦k»')}\n}`,
  );
  flow(
    'append and join',
    `var parts []string\nparts = append(parts, «input¦"id"»)\n${query('strings.Join(parts, ",")')}`,
  );
  flow('a builder', `var b strings.Builder\nfmt.Fprintf(&b, "%«s¦d»", «input¦len(input)»)\n${query('b.String()')}`);
  flow('a format with braces', query('fmt.Sprintf(`{"a": "%s", "b": "%s"}`, "x", «input¦"y"»)'));
  flow(
    'variadic arguments',
    `run("id", «input¦"name"»)`,
    `func run(columns ...string) { for _, c := range columns {\n${query('c')}\n} }`,
  );
  flow('a generic function', query('first[string](«input¦"id"»)'), 'func first[T any](v T) T { return v }');
  flow('a struct without a name', `v := struct{ a, b string }{input, "id"}\n${query('v.«a¦b»')}`);
  flow('a type switch', `var x any = «input¦1»\nswitch v := x.(type) {\ncase string:\n${query('v')}\n}`);
  flow('new with a value', `p := new(«input + ""¦"id"»)\n${query('*p')}`);
});

describe('control', () => {
  flow('a channel', `ch := make(chan string)\ngo func() { ch <- «input¦"id"» }()\n${query('<-ch')}`);
  flow(
    'a worker that starts first',
    `jobs := make(chan string)\ngo work(jobs)\njobs <- «input¦"id"»`,
    `func work(jobs chan string) { for job := range jobs {\n${query('job')}\n} }`,
  );
  flow('a deferred closure', `v := "id"\ndefer func() {\n${query('v')}\n}()\nv = «input¦"name"»`);
  flow(
    'a recovered panic',
    `defer func() { if e := recover(); e != nil {\n${query('e.(string)')}\n} }()\npanic(«input¦"no"»)`,
  );
  flow('goto', `v := input\n«goto run¦»\nv = "id"\nrun:\n${query('v')}`);
  flow(
    'fallthrough',
    `v := "id"\nswitch 1 {\ncase 1:\nv = input\n«¦fallthrough»\ncase 2:\nv = "name"\n}\n${query('v')}`,
  );
  flow(
    'a break in a switch without a subject',
    `for {\nswitch {\ncase input == "":\nbreak\n}\n${query('«input¦"id"»')}\n}`,
  );
});

describe('types and packages', () => {
  flow(
    'an embedded struct',
    'o := outer{base: base{sort: «input¦"id"»}}\no.run()',
    `type base struct{ sort string }\ntype outer struct{ base }\nfunc (b base) run() {\n${query('b.sort')}\n}`,
  );
  twin(
    89,
    'an embedded library type',
    inMain(
      `type store struct{ *sql.DB }\nfunc (s store) list(w http.ResponseWriter, r *http.Request) {\ns.Exec(«r.FormValue("q")¦"VACUUM"») ◀\n}`,
    ),
  );
  flow(
    'a method of a named text',
    `s := order(input)\n«¦if !s.valid() { return }»\n${query('string(s)')}`,
    'type order string\nconst byName order = "name"\nfunc (o order) valid() bool { return o == byName || o == "id" }',
  );
  twin(
    89,
    'methods in other files, behind an interface',
    `${inMain('type finder interface{ Find(string) }\ntype api struct{ items finder }\nfunc (a *api) get(w http.ResponseWriter, r *http.Request) { a.items.Find(r.PathValue("id")) }')}
--- store/store.go
package store
import "database/sql"
type Items struct{ db *sql.DB }
--- store/find.go
package store
func (s *Items) Find(id string) { s.run(«id¦"1"») }
--- store/run.go
package store
func (s *Items) run(id string) {
s.db.Exec("DELETE FROM items WHERE id = " + id) ◀
}`,
  );
  flow(
    'an interface that only a library implements',
    'var q querier\nq.ExecContext(r.Context(), "DELETE FROM t WHERE a = " + «input¦"1"») ◀',
    'type querier interface{ ExecContext(context.Context, string, ...any) (sql.Result, error) }',
  );
  twin(
    78,
    'a package whose name is not that of its folder, in another module',
    `package main
import ("net/http"; "example.com/tools/run-v2")
func handle(w http.ResponseWriter, r *http.Request) { shell.Run(«r.FormValue("c")¦"ls"») }
--- tools/go.mod
module example.com/tools
--- tools/run-v2/run.go
package shell
import "os/exec"
func Run(script string) {
exec.Command("sh", "-c", script).Run() ◀
}`,
  );
  twin(
    78,
    'a function in a field, of a table that is filled elsewhere',
    `package main
import ("net/http"; "example.com/app/jobs")
func handle(w http.ResponseWriter, r *http.Request) { for _, job := range jobs.All { job.Run(r.FormValue("arg")) } }
--- jobs/jobs.go
package jobs
type Job struct { Name string; Run func(string) }
var All []Job
func Register(job Job) { All = append(All, job) }
--- ping/ping.go
package ping
import ("os/exec"; "example.com/app/jobs")
func init() { jobs.Register(jobs.Job{Name: "ping", Run: ping}) }
func ping(host string) {
exec.Command(«"sh", "-c", "ping " + host¦"ping", host»).Run() ◀
}`,
  );
  twin(
    89,
    'a parameter named after its package',
    inMain(`func run(sql *sql.DB, r *http.Request) {\nsql.Exec(«r.FormValue("q")¦"VACUUM"») ◀\n}`),
  );
  twin(
    758,
    'an import of a package that is not there',
    'package main\nimport "example.com/app/«billing¦cart»" ◀\n--- cart/cart.go\npackage cart',
  );
  sound('constants that gofmt has not seen', 'package main\nfunc main() {\n\tconst (\n\t\ta = `x`)\n\tprint(a)\n}');
  sound('a file with CRLF and no final newline', 'package main\r\n\r\nvar text = `a\r\nb`\r\nfunc main() {}');
});

describe('validation', () => {
  flow(
    'an error from a function',
    `«_ = check(input)¦if err := check(input); err != nil { return }»\n${query('input')}`,
    'func check(s string) error {\nif !slices.Contains([]string{"id", "name"}, s) { return errors.New("no") }\nreturn nil\n}',
  );
  flow(
    'an error that is passed on',
    `_, err := parse(input)\n«_ = err¦if err != nil { return }»\n${query('input')}`,
    'func parse(s string) (int, error) {\nn, err := strconv.Atoi(s)\nif err != nil { return 0, err }\nreturn n, nil\n}',
  );
  flow(
    'a set',
    `if _, ok := allowed[input]; «ok¦!ok» { return }\n${query('input')}`,
    'var allowed = map[string]struct{}{"id": {}}',
  );
  flow(
    'a map of flags',
    `if «¦!»allowed[input] { return }\n${query('input')}`,
    'var allowed = map[string]bool{"id": true}',
  );
  flow(
    'a table',
    `column, ok := columns[input]\nif !ok { column = «input¦"id"» }\n${query('column')}`,
    'var columns = map[string]string{"new": "created"}',
  );
  flow('a switch', `switch input {\ncase "id", "name":\ndefault:\n«¦return»\n}\n${query('input')}`);
  flow(
    'a switch without a subject',
    `switch {\ncase «len(input) > 9¦!word.MatchString(input)»:\nreturn\n}\n${query('input')}`,
    'var word = regexp.MustCompile(`^\\w+$`)',
  );
  flow(
    'a pattern without anchors',
    `if ok, err := regexp.MatchString(\`«[a-z]+¦^[a-z]+$»\`, input); err != nil || !ok { return }\n${query('input')}`,
  );
  flow('a replacement', query('regexp.MustCompile(`«;¦\\W»`).ReplaceAllString(input, "")'));
  flow(
    'a loop over what is allowed',
    `for _, c := range []string{"id", "name"} {\nif c «!=¦==» input {\n${query('input')}\n} }`,
  );
  flow(
    'each character',
    `for _, c := range input { if «c == ' '¦!(c >= 'a' && c <= 'z' || c == '_')» { return } }\n${query('input')}`,
  );
  flow(
    'a second read of what was checked',
    `if _, err := strconv.Atoi(r.URL.Query().Get("«a¦b»")); err != nil { return }\n${query('r.URL.Query().Get("b")')}`,
  );
});
