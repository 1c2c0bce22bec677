import { describe } from 'vitest';
import { inGin, inHandler, inMain, query, sound, twin } from './support.ts';

describe('requests', () => {
  twin(
    89,
    'a decoded body',
    inHandler(
      `var body struct{ Sort string; Page int }\nif err := json.NewDecoder(r.Body).Decode(&body); err != nil { return }\n${query('fmt.Sprint(body.«Sort¦Page»)')}`,
    ),
  );
  twin(
    89,
    'a body that a helper decodes, with a method that checks it',
    inHandler(
      `body := &filter{}\nif decode(r, body) != nil «¦|| body.Validate() != nil» { return }\n${query('body.Sort')}`,
      `type filter struct{ Sort string }
func decode(r *http.Request, into any) error { data, _ := io.ReadAll(r.Body); return json.Unmarshal(data, into) }
func (f *filter) Validate() error { if f.Sort != "id" && f.Sort != "name" { return fmt.Errorf("bad %s", f.Sort) }; return nil }`,
    ),
  );
  twin(
    89,
    'binding tags',
    inGin(
      `var q search\nif c.ShouldBindQuery(&q) != nil { return }\n${query('q.Sort')}`,
      'type search struct { Sort string `form:"sort" binding:"required«¦,oneof=id name»"` }',
    ),
  );
  twin(
    89,
    'a cookie',
    inHandler(`c, err := r.Cookie("sort")\nif err != nil { return }\n${query('«c.Value¦strconv.Itoa(len(c.Value))»')}`),
  );
  twin(
    89,
    "a route's pattern",
    inMain(
      `func routes() { r := mux.NewRouter(); r.HandleFunc("/{id«¦:[0-9]+»}", show) }\nfunc show(w http.ResponseWriter, r *http.Request) {\n${query('mux.Vars(r)["id"]')}\n}`,
    ),
  );
  twin(
    89,
    'chi',
    inMain(
      `func show(w http.ResponseWriter, r *http.Request) {\n«¦if chi.URLParam(r, "by") != "id" { return }»\n${query('chi.URLParam(r, "by")')}\n}`,
    ),
  );
  sound('what the context holds', inHandler('db.Query("SELECT " + r.Context().Value("tenant").(string))'));
});

describe('sinks', () => {
  twin(
    79,
    'headers that are gathered first',
    inHandler(
      'headers := make(http.Header)\nheaders.Set("Content-Type", "text/«html¦plain»")\nw.Write([]byte(input)) ◀',
    ),
  );
  twin(
    89,
    'gorm conditions',
    inGin('orm.Model(nil).Where(«"name = " + c.Query("n")¦"name = ?", c.Query("n")»).Find(nil) ◀'),
  );
  twin(89, "gorm's inline key", inGin('var u struct{ ID int }\norm.First(&u, «¦"id = ?", »c.Param("id")) ◀'));
  sound(
    'a bound struct as a condition',
    inGin(
      'var u struct{ Name string }\nc.BindJSON(&u)\norm.Where(&u).First(&u)\norm.Where(map[string]any{"a": c.Query("a")})',
    ),
  );
  twin(
    89,
    'pgx',
    inHandler('pool.Exec(r.Context(), «input¦"DELETE FROM t WHERE a = $1", input») ◀', 'var pool *pgxpool.Pool'),
  );
  twin(89, 'a transaction', inHandler('tx, _ := db.Begin()\ntx.Exec(«input¦"VACUUM"») ◀'));
  twin(
    78,
    'a shell',
    inHandler('exec.CommandContext(r.Context(), «"/bin/bash", "-c", "du " + input¦"du", "-c", input»).Run() ◀'),
  );
  twin(
    78,
    'a program',
    inHandler('parts := strings.Fields(input)\nexec.Command(«parts[0]¦"echo"», parts[1:]...).Run() ◀'),
  );
  twin(22, 'a base name', inHandler('os.ReadFile(filepath.Join("/data", filepath.«Clean¦Base»(input))) ◀'));
  twin(
    22,
    'a local path',
    inHandler('«¦if !filepath.IsLocal(input) { return }»\nhttp.ServeFile(w, r, filepath.Join("/data", input)) ◀'),
  );
  twin(
    22,
    'a path cleaned from the root',
    inHandler('os.Remove(filepath.Join("/data", filepath.Clean(«¦"/" + »input))) ◀'),
  );
  twin(
    22,
    'a relative path',
    inHandler(
      'full := filepath.Join("/data", input)\nrel, err := filepath.Rel("/data", full)\nif err != nil «¦|| strings.HasPrefix(rel, "..")» { return }\nos.Remove(full) ◀',
    ),
  );
  twin(
    22,
    'an upload',
    inGin(
      'file, _ := c.FormFile("f")\nc.SaveUploadedFile(file, "up/" + «file.Filename¦filepath.Base(file.Filename)») ◀',
    ),
  );
  twin(
    22,
    'an archive',
    inMain(
      'func unpack(z *zip.Reader) { for _, f := range z.File {\n«¦if strings.Contains(f.Name, "..") { continue }»\nos.WriteFile(filepath.Join("out", f.Name), nil, 0o600) ◀\n} }',
    ),
  );
  twin(79, 'printed HTML', inHandler('fmt.Fprintf(w, "<p>%s</p>", «input¦html.EscapeString(input)») ◀'));
  twin(
    79,
    'a content type',
    inHandler('w.Header().Set("Content-Type", "text/«html¦plain»")\nw.Write([]byte("Hello " + input)) ◀'),
  );
  twin(
    79,
    'trusted HTML',
    inHandler(
      'page.Execute(w, «template.HTML(input)¦input») ◀',
      'var page = template.Must(template.New("").Parse("{{.}}"))',
    ),
  );
  twin(
    79,
    'echo',
    inMain('func show(c echo.Context) error {\nreturn c.«HTML¦String»(200, "<b>" + c.QueryParam("n")) ◀\n}'),
  );
  twin(79, 'gin', inGin('c.Data(200, "«text/html¦text/csv»", []byte(c.Query("n"))) ◀'));
  sound(
    'JSON, and text that is not a response',
    inHandler(
      'data, _ := json.Marshal(input)\nw.Write(data)\nfmt.Fprintf(os.Stderr, "<%s>", input)\nhttp.Error(w, input, 400)',
    ),
  );
  twin(1336, 'a template', inHandler('template.New("").Parse(«input¦"{{.}}"») ◀'));
  twin(
    601,
    'a path on this site',
    inHandler(
      'if !strings.HasPrefix(input, "/") «¦|| strings.HasPrefix(input, "//")» { return }\nhttp.Redirect(w, r, input, 302) ◀',
    ),
  );
  twin(
    601,
    'a URL without a host',
    inHandler(
      'u, err := url.Parse(input)\nif err != nil «¦|| u.IsAbs() || u.Host != ""» { return }\nhttp.Redirect(w, r, input, 302) ◀',
    ),
  );
  twin(
    918,
    'a known host',
    inHandler(
      'u, err := url.Parse(input)\nif err != nil || u.«Scheme != "https"¦Hostname() != "example.com"» { return }\nhttp.Get(u.String()) ◀',
    ),
  );
  twin(
    918,
    'a request',
    inHandler(
      'req, _ := http.NewRequest("GET", fmt.Sprintf("https://«%s/¦example.com/%s»", input), nil)\nhttp.DefaultClient.Do(req) ◀',
    ),
  );
  twin(
    918,
    'a URL from its parts',
    inHandler('u := url.URL{Scheme: "https", «Host¦Host: "example.com", Path»: input}\nhttp.Get(u.String()) ◀'),
  );
  twin(
    90,
    'LDAP',
    inHandler(
      'ldap.NewSearchRequest("dc=x", 2, 0, 0, 0, false, "(uid=" + «input¦ldap.EscapeFilter(input)» + ")", nil, nil) ◀',
    ),
  );
});
