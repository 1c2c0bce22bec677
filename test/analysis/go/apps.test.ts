import { describe } from 'vitest';
import { inGin, inHandler, inMain, query, sound, twin } from './support.ts';

const sink = (cwe: number, name: string, body: string, rest = '') =>
  twin(cwe, name, inHandler(body.replaceAll('DATA', '«input¦"a"»'), rest));
const store = `type Store interface { List(sort string) }\ntype sqlStore struct{}\nfunc (s *sqlStore) List(sort string) {\n${query('sort')}\n}`;

describe('files that are served', () => {
  twin(22, 'behind a folder', inHandler('http.ServeFile(w, r, "static/" + «input¦r.URL.Path[1:]») ◀'));
  twin(
    22,
    'joined to a folder',
    inHandler('http.ServeFile(w, r, filepath.Join(os.Getenv("DIR"), «input¦r.PathValue("name")»)) ◀'),
  );
  twin(22, 'from the root', inHandler('http.ServeFile(w, r, «¦"static" + »r.URL.Path) ◀'));
  twin(
    22,
    'decoded once more',
    inHandler('name«, _¦» := «url.PathUnescape¦»(r.URL.Path)\nhttp.ServeFile(w, r, "static" + name) ◀'),
  );
  twin(22, 'by gin', inGin('c.File("static/" + c.«Query¦Param»("name")) ◀'));
});

describe('responses without a content type', () => {
  twin(79, 'the first write decides', inHandler('fmt.Fprintln(w, "«<p>¦Results:»")\nfmt.Fprintln(w, input) ◀'));
  twin(
    79,
    'plain words that are only sometimes first',
    inHandler('«if len(input) > 9 {¦»\nw.Write([]byte("Long: "))\n«}¦»\nw.Write([]byte(input)) ◀'),
  );
  twin(
    79,
    'a helper sets the type',
    inHandler(
      'prepare(w)\nw.Write([]byte(input)) ◀',
      'func prepare(w http.ResponseWriter) { w.Header().Set("«X-A¦Content-Type»", "text/plain") }',
    ),
  );
  twin(79, 'a number comes first', inHandler('fmt.Fprintf(w, "«%s %d¦%d %s»", «input, 1¦1, input») ◀'));
  twin(79, 'a constant comes first', inHandler('fmt.Fprintf(w, "%s: %s", «input, "a"¦"a", input») ◀'));
  sound('JSON', inHandler('body, _ := json.Marshal(map[string]string{"a": input})\nw.Write(body)'));
  sound('an error', inHandler('http.Error(w, input, 400)'));
  sound(
    'a download',
    inHandler('w.Header().Set("Content-Disposition", "attachment; filename=a")\nw.Write([]byte(input))'),
  );
  sound(
    'a type that is set as an entry',
    inHandler('w.Header()["Content-Type"] = []string{"text/plain"}\nw.Write([]byte(input))'),
  );
});

describe('on the way', () => {
  twin(
    89,
    'an interface in a field',
    inMain(
      `type H struct { store Store }\nfunc (h *H) Get(w http.ResponseWriter, r *http.Request) { h.store.List(«r.FormValue("s")¦"id"») }\n${store}`,
    ),
  );
  sink(
    89,
    'options as functions',
    'list(withSort(DATA))',
    `type opts struct { sort string }\nfunc withSort(s string) func(*opts) { return func(o *opts) { o.sort = s } }\nfunc list(all ...func(*opts)) { o := &opts{}\nfor _, f := range all { f(o) }\n${query('o.sort')}\n}`,
  );
  sink(89, 'a transaction', 'orm.Transaction(func(tx *gorm.DB) error {\nreturn tx.Order(DATA).Error ◀\n})');
  sink(
    89,
    'a scope',
    'orm.Scopes(sorted(DATA)).Find(nil)',
    'func sorted(s string) func(*gorm.DB) *gorm.DB { return func(d *gorm.DB) *gorm.DB {\nreturn d.Order(s) ◀\n} }',
  );
  sink(
    89,
    'a value of a context',
    'run(context.WithValue(r.Context(), "s", DATA))',
    `func run(ctx context.Context) {\n${query('ctx.Value("s").(string)')}\n}`,
  );
  sink(
    89,
    'a generic decoder',
    `s, _ := decode[search](r)\n${query('«s.Sort¦"id"»')}`,
    'type search struct { Sort string; Page int }\nfunc decode[T any](r *http.Request) (T, error) { var v T\nerr := json.NewDecoder(r.Body).Decode(&v)\nreturn v, err }',
  );
  sink(89, 'a builder', `var b strings.Builder\nfmt.Fprintf(&b, "%s DESC", DATA)\n${query('b.String()')}`);
  sink(89, 'a cut', `_, s, _ := strings.Cut(DATA, ":")\n${query('s')}`);
  sink(78, 'arguments in a list', 'args := []string{"-c", "ping " + DATA}\nexec.Command("sh", args...).Run() ◀');
  sink(78, 'fields of a line', 'parts := strings.Fields(DATA)\nexec.Command(parts[0], parts[1:]...).Run() ◀');
  sink(
    918,
    'a client in a struct',
    'req, _ := http.NewRequestWithContext(r.Context(), "GET", DATA, nil)\napi.client.Do(req) ◀',
    'var api struct { client *http.Client }',
  );
  sink(22, 'a template file', 'template.ParseFiles("views/" + DATA) ◀');
  sink(22, 'a temporary file in a folder', 'os.CreateTemp(filepath.Join("a", DATA), "x") ◀');
});
