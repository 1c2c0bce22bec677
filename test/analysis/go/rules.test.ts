import { describe } from 'vitest';
import { inGin, inHandler, inMain, sound, twin } from './support.ts';

const inFunction = (body: string) => inMain(`func work(name string) error {\n${body}\nreturn nil\n}`);

describe('settings', () => {
  twin(
    328,
    'a hash of a password',
    inMain('func store(password []byte) any {\nreturn «md5.Sum¦sha256.Sum256»(password) ◀\n}'),
  );
  twin(327, 'a cipher', inFunction('«des¦aes».NewCipher(nil) ◀'));
  twin(
    329,
    'an IV of zeros',
    inFunction('iv := make([]byte, 16)\n«¦io.ReadFull(nil, iv)»\ncipher.NewCBCEncrypter(nil, iv) ◀'),
  );
  twin(338, 'a token', inMain('func «resetToken¦retryDelay»() int {\nreturn rand.Intn(1000) ◀\n}'));
  twin(
    295,
    'a certificate check',
    inFunction('«¦if name == "insecure" {»\n_ = &tls.Config{InsecureSkipVerify: true} ◀\n«¦}»'),
  );
  twin(326, 'a version of TLS', inFunction('_ = &tls.Config{MinVersion: tls.VersionTLS1«0¦2»} ◀'));
  twin(
    614,
    'a cookie',
    inHandler(
      'c := &http.Cookie{Name: "session", Value: input, HttpOnly: true} ◀\n«¦c.Secure = true»\nhttp.SetCookie(w, c)',
    ),
  );
  twin(614, "gin's cookie", inGin('c.SetCookie("token", c.Query("t"), 60, "/", "", «false¦true», true) ◀'));
  sound('a cookie that a client sends', inHandler('r.AddCookie(&http.Cookie{Name: "session", Value: input})'));
});

describe('leaks', () => {
  twin(
    772,
    'a file',
    inFunction('f, err := os.Open(name) ◀\nif err != nil { return err }\n«¦defer f.Close()»\nio.ReadAll(f)'),
  );
  twin(
    772,
    'a body, before the defer',
    inFunction(
      'resp, err := http.Get(name)\nif err != nil { return err }\n«¦defer resp.Body.Close()»\nif resp.StatusCode != 200 {\nreturn nil ◀\n}\n«defer resp.Body.Close()¦»',
    ),
  );
  twin(
    772,
    'rows',
    inFunction(
      'rows, err := db.Query("SELECT 1") ◀\nif err != nil { return err }\n«¦defer func() { _ = rows.Close() }()»\nrows.Next()',
    ),
  );
  sound(
    'what is returned',
    inMain(
      'func open(name string) (io.Reader, error) {\nresp, err := http.Get(name)\nif err != nil { return nil, err }\nreturn resp.Body, nil\n}',
    ),
  );
});

describe('nil', () => {
  const ITEM = 'type item struct{ name string }\nvar items = map[string]*item{}\n';
  twin(
    476,
    'a function that finds nothing',
    inHandler(
      'found := find(input)\n«¦if found == nil { return }»\nlog.Print(found.name) ◀',
      `${ITEM}func find(id string) *item { if v, ok := items[id]; ok { return v }; return nil }`,
    ),
  );
  twin(
    476,
    'nil without an error',
    inHandler(
      'found, err := load(input)\nif err != nil { return }\nlog.Print(found.name) ◀',
      `${ITEM}func load(id string) (*item, error) {\nvar v item\nif db.QueryRow("", id).Scan(&v.name) != nil { return nil, «nil¦sql.ErrNoRows» }\nreturn &v, nil\n}`,
    ),
  );
  twin(
    476,
    'a map of pointers',
    inHandler('found«¦, ok» := items[input]\n«¦if !ok { return }»\nlog.Print(found.name) ◀', ITEM),
  );
  twin(
    476,
    'a test that goes on',
    inMain(`${ITEM}func show(v *item) {\nif v == nil { log.Print("none")«¦; return» }\nlog.Print(v.name) ◀\n}`),
  );
  twin(
    476,
    'a result that is used before its error is tested',
    inFunction(
      'resp, err := http.Get(name)\n«¦if err != nil { return err }»\ndefer resp.Body.Close() ◀\n«if err != nil { return err }¦»',
    ),
  );
  twin(
    476,
    'a write to a nil map',
    inFunction('var seen map[string]bool\n«¦seen = map[string]bool{}»\nseen[name] = true ◀'),
  );
  sound(
    'nil slices and maps',
    inMain(
      'func count(list []int, m map[int]int) int {\nif list == nil || m == nil { log.Print("empty") }\nfor _, v := range list { m[v]++ }\nreturn len(list[0:])\n}',
    ),
  );
});

describe('bugs', () => {
  twin(685, 'a format', inFunction('log.Print(fmt.Sprintf("%s: %v, 100%%", name«¦, 1»)) ◀'));
  twin(252, 'a result that is dropped', inFunction('«¦name = »strings.TrimSpace(name) ◀'));
  twin(
    667,
    'a lock that an early return keeps',
    inMain(
      'var mu sync.Mutex\nfunc work(n int) {\nmu.Lock()\n«¦defer mu.Unlock()»\nif n > 0 {\nreturn ◀\n}\n«mu.Unlock()¦»\n}',
    ),
  );
  twin(
    698,
    'a handler that goes on after an error',
    inHandler(
      'if input == "" {\nhttp.Error(w, "no", 400) ◀\n«¦return»\n}\ndb.Exec("DELETE FROM t WHERE a = $1", input)',
    ),
  );
  sound(
    'the usual shapes',
    inMain(
      'func init() {}\nfunc init() {}\nvar _ = 1\nvar _ = 2\nconst (\na = iota\nb\n)\nfunc work(n int) int {\nfor i := 0; i < n; i++ { select {} }\nswitch { case n == a: return 1; case n == b: return 2 }\npanic("no")\n}',
    ),
  );
});
