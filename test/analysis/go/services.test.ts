import { describe, expect, test } from 'vitest';
import { forbidding, findingsAfter } from '../edits.ts';
import { inGin, inHandler, inMain, query, twin } from './support.ts';

describe('services as they are written', () => {
  twin(
    89,
    'a filter that is built up, through a service',
    inGin(
      'items, err := svc.List(c.Request.Context(), Filter{Status: c.Query("status"), Limit: 20})\nif err != nil { c.Status(500); return }\nc.JSON(200, items)',
      `type Filter struct { Status string; Limit int }
type service struct{ repo *repo }
type repo struct{ db *sql.DB }
var svc = &service{repo: &repo{}}
func (s *service) List(ctx context.Context, f Filter) (int, error) { return s.repo.count(ctx, f) }
func (r *repo) count(ctx context.Context, f Filter) (n int, err error) {
  where, args := []string{"1=1"}, []any{}
  if f.Status != "" {
    args = append(args, f.Status)
    where = append(where, «"status = '" + f.Status + "'"¦fmt.Sprintf("status = $%d", len(args))»)
  }
  err = r.db.QueryRowContext(ctx, "SELECT count(*) FROM t WHERE "+strings.Join(where, " AND "), args...).Scan(&n) ◀
  return
}`,
    ),
  );
  twin(
    89,
    'placeholders for a list',
    inHandler(`ids := strings.Split(input, ",")
marks := make([]string, len(ids))
for i, id := range ids { marks[i] = «id¦"$" + strconv.Itoa(i+1)»; _ = id }
db.Exec("DELETE FROM t WHERE id IN (" + strings.Join(marks, ",") + ")") ◀`),
  );
  twin(
    89,
    'a repeated placeholder',
    inHandler(
      'ids := r.URL.Query()["id"]\ndb.Exec("DELETE FROM t WHERE id IN (" + «strings.Join(ids, ",")¦strings.Repeat("?,", len(ids))» + ")") ◀',
    ),
  );
  twin(
    89,
    'the keys of a patch',
    inGin(
      `var patch map[string]any\nif c.BindJSON(&patch) != nil { return }\nfor column, value := range patch {\n«¦if !editable[column] { continue }»\ndb.Exec("UPDATE t SET "+column+" = $1", value) ◀\n}`,
      'var editable = map[string]bool{"name": true}',
    ),
  );
  twin(
    89,
    'a direction',
    inGin(
      `dir := strings.ToUpper(c.DefaultQuery("dir", "ASC"))\nif dir «== ""¦!= "ASC" && dir != "DESC"» { dir = "ASC" }\norm.Order("name " + dir) ◀`,
    ),
  );
  twin(
    89,
    'what middleware keeps',
    inMain(
      `func main() {\nr := gin.Default()\nr.Use(func(c *gin.Context) { c.Set("tenant", «c.GetHeader("X-Tenant")¦"main"»); c.Next() })\nr.GET("/", func(c *gin.Context) {\n${query('c.GetString("tenant")')}\n})\n}`,
    ),
  );
  twin(
    89,
    'a generic decoder',
    inHandler(
      `body, err := decode[search](r)\nif err != nil { return }\n${query('«body.Sort¦strconv.Itoa(body.Page)»')}`,
      'type search struct { Sort string; Page int }\nfunc decode[T any](r *http.Request) (T, error) {\nvar v T\nerr := json.NewDecoder(r.Body).Decode(&v)\nreturn v, err\n}',
    ),
  );
  twin(
    89,
    'a transaction with a callback',
    inHandler(
      'orm.Transaction(func(tx *gorm.DB) error {\nreturn tx.Exec(«"DELETE FROM t WHERE a = " + input¦"DELETE FROM t WHERE a = ?", input»).Error ◀\n})',
    ),
  );
  twin(
    78,
    'a channel in a field',
    inMain(`type job struct{ text string }
type queue struct{ jobs chan job }
func (q *queue) add(w http.ResponseWriter, r *http.Request) { q.jobs <- job{«r.FormValue("t")¦"a"»} }
func (q *queue) work(ctx context.Context) { for { select {
case <-ctx.Done(): return
case j := <-q.jobs:
exec.Command("sh", "-c", j.text).Run() ◀
} } }`),
  );
  twin(
    89,
    'middleware in another file, which fills the context',
    `${inMain(`func routes() http.Handler { return tenant(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {\n${query('r.Context().Value(«key¦other»{}).(string)')}\n})) }`)}
--- tenant.go
package main
IMPORTS
type key struct{}
type other struct{}
func tenant(next http.Handler) http.Handler { return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), key{}, r.Header.Get("X-Tenant"))))
}) }`,
  );
  twin(
    89,
    'an adapter in another file',
    `${inMain(`type in struct{ Sort string }\nfunc list() http.HandlerFunc { return adapt(func(v in) {\n${query('«v.Sort¦"id"»')}\n}) }`)}
--- adapt.go
package main
IMPORTS
func adapt[T any](f func(T)) http.HandlerFunc { return func(w http.ResponseWriter, r *http.Request) { var v T; json.NewDecoder(r.Body).Decode(&v); f(v) } }`,
  );
  twin(
    79,
    'a replacer that fills, and one that escapes',
    inHandler('w.Write([]byte(strings.NewReplacer(«"{n}", input).Replace("<b>{n}")¦"<", "&lt;").Replace(input)»)) ◀'),
  );
  twin(
    78,
    'a queue and its worker',
    inMain(`type job struct{ file string }
type server struct{ jobs chan job }
func (s *server) submit(w http.ResponseWriter, r *http.Request) { go s.run(job{file: r.FormValue("file")}) }
func (s *server) run(j job) {
  args := []string{«"-c", "gzip " + j.file¦"-c", "gzip -- \\"$1\\"", "sh", j.file»}
  exec.Command("sh", args...).Run() ◀
}`),
  );
  twin(
    22,
    'a helper that joins safely',
    inHandler(
      'full, err := join("/data", input)\nif err != nil { http.NotFound(w, r); return }\nos.ReadFile(full) ◀',
      `var errEscape = errors.New("escape")
func join(root, name string) (string, error) {
  full, err := filepath.Abs(filepath.Join(root, name))
  if err != nil { return "", err }
  if «name == ""¦!strings.HasPrefix(full, filepath.Clean(root)+string(os.PathSeparator))» { return "", errEscape }
  return full, nil
}`,
    ),
  );
  twin(
    22,
    'a name that is its own base',
    inHandler('if input == "" «¦|| input != filepath.Base(input)» { return }\nos.Remove("/data/" + input) ◀'),
  );
  twin(
    22,
    'a rooted folder',
    inHandler('root, _ := os.OpenRoot("/data")\n«os.Remove("/data/" + input)¦root.Remove(input)» ◀\n_ = root'),
  );
  twin(
    601,
    'a helper with a fallback',
    inHandler(
      'http.Redirect(w, r, local(input), 303) ◀',
      `func local(to string) string {\nif len(to) > 1 && to[0] == '/' «¦&& to[1] != '/' && to[1] != '\\\\'» { return to }\nreturn "/"\n}`,
    ),
  );
  twin(
    918,
    'hosts in a set',
    inHandler(
      'u, err := url.Parse(input)\nif err != nil { return }\nif _, ok := hosts[strings.ToLower(u.«Scheme¦Hostname()»)]; !ok { return }\nhttp.Get(u.String()) ◀',
      'var hosts = map[string]struct{}{"a.example": {}}',
    ),
  );
  twin(
    918,
    'a client in a field',
    inMain(
      'type hooks struct{ client *http.Client }\nfunc (h *hooks) test(c echo.Context) error {\nvar in struct{ URL, Text string }\nif err := c.Bind(&in); err != nil { return err }\n_, err := h.client.Post(«in.URL¦"https://example.com"», "text/plain", strings.NewReader(in.Text)) ◀\nreturn err\n}',
    ),
  );
  twin(
    918,
    'a host that is set later',
    inHandler('u, _ := url.Parse("https://example.com/status")\nu.«Host¦Path» = input ◀\nhttp.Get(u.String())'),
  );
  twin(
    79,
    'a page from a builder',
    inHandler(
      'var b strings.Builder\nb.WriteString("<ul>")\nfor _, tag := range r.URL.Query()["tag"] { b.WriteString("<li>" + «tag¦template.HTMLEscapeString(tag)» + "</li>") }\nio.WriteString(w, b.String()) ◀',
    ),
  );
  twin(
    79,
    'a helper that sends HTML',
    inHandler(
      'send(w, fmt.Sprintf("No results for %s", «input¦html.EscapeString(input)»))',
      'func send(w http.ResponseWriter, body string) {\nw.Header().Set("Content-Type", "text/html; charset=utf-8")\nw.Write([]byte(body)) ◀\n}',
    ),
  );
});

test('layers hold for packages and libraries', async () => {
  const files = {
    'go.mod': 'module example.com/app',
    'web/page.go': 'package web',
    'domain/a.go': 'package domain\nimport _ "example.com/app/web"',
    'domain/b.go': 'package domain\nimport _ "net/http/httputil"',
    'domain/c.go': 'package domain\nimport _ "net/url"',
  };
  expect(await forbidding(files, 'net/http')).toEqual(['domain/a.go:2', 'domain/b.go:2']);
});

test('a method that another file gains is followed at once', async () => {
  const files = {
    'go.mod': 'module example.com/app',
    'main.go': inHandler('var s store\ns.find(input)', 'type store struct{}'),
  };
  const find = (value) => `package main\nfunc (s store) find(id string) {\ndb.Exec("DELETE " + ${value})\n}`;
  const edits = [{ 'find.go': find('id') }, { 'find.go': find('"1"') }];
  expect(await findingsAfter(files, edits)).toEqual([[], ['find.go:3 sql-injection'], []]);
});
