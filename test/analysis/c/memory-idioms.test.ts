import { describe } from 'vitest';
import { programsIn } from '../twins.ts';

const c = String.raw;
const { twin, sound } = programsIn('main.c');
const cpp = programsIn('main.cpp');

describe('use after free', () => {
  twin(
    416,
    'evicting from the tail of a list',
    c`struct entry { char *key; char *value; struct entry *prev, *next; };
struct cache { struct entry *head, *tail; size_t count, max; };
static void unlink_entry(struct cache *c, struct entry *e) {
  if (e->prev) e->prev->next = e->next; else c->head = e->next;
  if (e->next) e->next->prev = e->prev; else c->tail = e->prev;
  c->count--;
}
static void entry_free(struct entry *e) { free(e->key); free(e->value); free(e); }
void evict(struct cache *c) {
  while (c->count > c->max && c->tail) {
    struct entry *victim = c->tail;
    unlink_entry(c, victim);
    «entry_free(victim);¦»
    fprintf(stderr, "evicted %s\n", victim->key); ◀
    «¦entry_free(victim);»
  }
}`,
  );
  twin(
    416,
    'an element of an array that grows when it is full',
    c`struct item { int id; int qty; };
struct vec { struct item *data; size_t len, cap; };
static struct item *vec_push(struct vec *v) {
  if (v->len == v->cap) { size_t cap = v->cap ? v->cap * 2 : 4; struct item *p = realloc(v->data, cap * sizeof *p); if (!p) return NULL; v->data = p; v->cap = cap; }
  return &v->data[v->len++];
}
int split(struct vec *v, size_t at) {
  struct item *old = &v->data[at];
  struct item *fresh = vec_push(v);
  if (!fresh) return -1;
  «¦old = &v->data[at];»
  fresh->qty = old->qty / 2; ◀
  return 0;
}`,
  );
  cpp.twin(
    416,
    'the characters of a temporary string',
    c`static std::string name(int id) { return "user" + std::to_string(id); }
void show(int id) { «const char* n = name(id).c_str();¦const std::string s = name(id); const char* n = s.c_str();»
  std::puts(n); } ◀`,
  );
  cpp.twin(
    416,
    'the characters of a string that changes',
    c`void show(std::string s) { const char* p = s.c_str(); s += " and a long tail"; «¦p = s.c_str();»
  std::puts(p); } ◀`,
  );
  cpp.twin(
    416,
    'an object that a callee was given to own',
    c`struct Job { int id; };
static void run(std::unique_ptr<Job> job) { std::cout << job->id; }
int go() { auto job = std::make_unique<Job>(); Job* raw = job.get(); «¦int id = raw->id;» run(std::move(job));
  return «raw->id¦id»; } ◀`,
  );
  cpp.twin(
    416,
    'an owner that is given another object',
    c`struct Cfg { int port; };
class App { std::unique_ptr<Cfg> cfg_; public: void reload() { cfg_ = std::make_unique<Cfg>(); }
  int change() { const Cfg* old = cfg_.get(); «¦int port = old->port;» reload();
    return «old->port¦port»; } }; ◀`,
  );
  cpp.twin(
    416,
    'a reference to the front of a queue',
    c`struct Msg { std::string body; };
class Box { std::deque<Msg> q_; public: void send() { if (q_.empty()) return; «const Msg& m¦const Msg m» = q_.front(); q_.pop_front();
  std::cout << m.body; } }; ◀`,
  );
  cpp.twin(
    416,
    'an iterator of a vector that grows',
    c`void grow(std::vector<int>& v) { «for (auto it = v.begin(); it != v.end(); ++it)¦for (size_t i = 0, n = v.size(); i < n; ++i)» ◀
  if («*it¦v[i]» > 1) v.push_back(1); }`,
  );
  cpp.twin(
    416,
    'a reference that a method returns',
    c`struct Node { std::string name; int kids = 0; };
class Tree { std::vector<Node> nodes_; public: Node& add(const std::string& n) { nodes_.push_back({n, 0}); return nodes_.back(); }
  void pair() { Node& parent = add("p"); «¦parent.kids++;» add("c");
    «parent.kids++;¦» } }; ◀`,
  );
});

describe('double free', () => {
  twin(
    415,
    'a struct that memcpy copies',
    c`typedef struct { char *subject; int prio; } msg_t;
static msg_t *msg_clone(const msg_t *m) { msg_t *c = malloc(sizeof *c); if (!c) return NULL; memcpy(c, m, sizeof *c); «¦c->subject = strdup(m->subject);» return c; }
static void msg_free(msg_t *m) { free(m->subject); free(m); }
void forward(msg_t *m) { msg_t *c = msg_clone(m); if (!c) return; c->prio = 1; msg_free(c);
  msg_free(m); } ◀`,
  );
  twin(
    415,
    'a struct that is assigned',
    c`typedef struct { char *subject; int prio; } msg_t;
static void msg_clear(msg_t *m) { free(m->subject); }
void forward(msg_t *m) { msg_t c = *m; «¦c.subject = strdup(m->subject);» msg_clear(&c);
  msg_clear(m); } ◀`,
  );
  twin(
    415,
    'a file that is closed twice',
    c`struct log { FILE *f; char *name; };
static void log_close(struct log *l) { if (l->f) fclose(l->f); free(l->name); «¦l->f = NULL; l->name = NULL;» }
int log_rotate(struct log *l) { log_close(l); if (rename("a", "b") != 0) {
  log_close(l); return -1; } ◀
  return 0; }`,
  );
  twin(
    415,
    'free as a callback',
    c`struct list { void *item; void (*destroy)(void *); };
static void list_clear(struct list *l) { if (l->destroy) l->destroy(l->item); }
void go(void) { char *s = strdup("a"); if (!s) return; struct list l = { s, «free¦NULL» }; list_clear(&l);
  free(s); } ◀`,
  );
  cpp.twin(
    415,
    'an object that is passed by value',
    c`class Buf { public: explicit Buf(size_t n) : d_(new char[n]) {} ~Buf() {
  delete[] d_; } ◀
  size_t size() const { return 1; } private: char* d_; };
static size_t measure(«Buf¦const Buf&» b) { return b.size(); }
int main() { Buf b(8); measure(b); return 0; }`,
  );
  cpp.twin(
    415,
    'the destructor that an owner runs',
    c`class Pool { char* slab_; public: Pool() : slab_(new char[64]) {} void release() { delete[] slab_; «¦slab_ = nullptr;» } ~Pool() {
  delete[] slab_; } }; ◀
int run() { auto p = std::make_unique<Pool>(); p->release(); return 0; }`,
  );
  cpp.twin(
    415,
    'a move constructor that leaves the pointer',
    c`class B { char* d_; public: B() : d_(new char[4]) {} B(B&& o) noexcept : d_(o.d_) { «¦o.d_ = nullptr;» } ~B() {
  delete[] d_; } }; ◀
int main() { B a; B b(std::move(a)); return 0; }`,
  );
});

describe('null', () => {
  twin(
    476,
    'a header that is asked for by a constant',
    c`struct hdr { const char *k, *v; }; static struct hdr headers[32]; static int count;
const char *header(const char *k) { for (int i = 0; i < count; i++) if (!strcasecmp(headers[i].k, k)) return headers[i].v; return NULL; }
void add(const char *k, const char *v) { headers[count].k = k; headers[count++].v = v; }
int length(void) { const char *v = header("Content-Length"); «¦if (!v) return 0;»
  return atoi(v); } ◀`,
  );
  twin(
    476,
    'a status that is ignored',
    c`struct user { int id; }; static struct user users[4];
static int lookup(int id, struct user **out) { *out = NULL; for (int i = 0; i < 4; i++) if (users[i].id == id) { *out = &users[i]; return 0; } return -1; }
int f(int id) { struct user *u; «lookup(id, &u);¦if (lookup(id, &u) != 0) return 0;»
  return u->id; } ◀`,
  );
  twin(
    476,
    'a search that walks off the end of a list',
    c`--- store.h
typedef struct item { char key[32]; long value; struct item *next; } item_t;
typedef struct { item_t **buckets; size_t size; } store_t;
item_t *store_find(store_t *s, const char *key);
--- store.c
#include "store.h"
static size_t hash(const char *k, size_t n) { size_t h = 0; while (*k) h = h * 31 + (unsigned char)*k++; return h % n; }
item_t *store_find(store_t *s, const char *key) { item_t *it = s->buckets[hash(key, s->size)]; while (it != NULL && strcmp(it->key, key) != 0) it = it->next; return it; }
--- cmd.c
#include "store.h"
long cmd_incr(store_t *s, const char *key) { item_t *it = store_find(s, key); «¦if (it == NULL) return -1;»
  return ++it->value; } ◀`,
  );
  twin(
    476,
    'a missing member in cJSON',
    c`int port(const char *text) { cJSON *root = cJSON_Parse(text); if (!root) return -1; cJSON *p = cJSON_GetObjectItem(root, "port"); «¦if (!cJSON_IsNumber(p)) { cJSON_Delete(root); return -1; }»
  int v = p->valueint; ◀
  cJSON_Delete(root); return v; }`,
  );
  cpp.twin(
    476,
    'the end of a map',
    c`int price(const std::map<std::string, int>& m, const std::string& k) { auto it = m.find(k); «¦if (it == m.end()) return 0;»
  return it->second; } ◀`,
  );
  cpp.twin(
    476,
    'an empty smart pointer as a result',
    c`struct U { int id; };
class Repo { std::vector<std::shared_ptr<U>> all_; public: std::shared_ptr<U> find(int id) const { for (const auto& u : all_) if (u->id == id) return u; return {}; } };
int f(const Repo& r, int id) { auto u = r.find(id); «¦if (!u) return 0;»
  return u->id; } ◀`,
  );
  cpp.twin(
    476,
    'a smart pointer that only one branch sets',
    c`struct L { void w(); };
void f(bool verbose) { std::unique_ptr<L> log; if (verbose) log = std::make_unique<L>();
  «¦if (log)» log->w(); } ◀`,
  );
  cpp.twin(
    476,
    'dynamic_pointer_cast',
    c`struct A { virtual ~A(); }; struct B : A { int v; };
int f(std::shared_ptr<A> a) { auto b = std::dynamic_pointer_cast<B>(a); «¦if (!b) return 0;»
  return b->v; } ◀`,
  );
});

describe('overflow', () => {
  twin(
    120,
    'a handler in a table of commands',
    c`struct st { char topic[32]; };
static void do_topic(struct st *s, const char *arg) { «¦if (strlen(arg) >= sizeof s->topic) return;»
  strcpy(s->topic, arg); } ◀
static void do_quit(struct st *s, const char *arg) { exit(0); }
static const struct cmd { const char *name; void (*fn)(struct st *, const char *); } cmds[] = { {"quit", do_quit}, {"topic", do_topic} };
int main(void) { struct st s; char line[256];
  while (fgets(line, sizeof line, stdin)) { char *sp = strchr(line, ' '); if (!sp) continue; *sp = 0;
    for (size_t i = 0; i < sizeof cmds / sizeof cmds[0]; i++) if (!strcmp(cmds[i].name, line)) cmds[i].fn(&s, sp + 1); } }`,
  );
  twin(
    120,
    'a length that is only compared with the size of the packet',
    c`struct dev { char name[16]; };
static int parse(const uint8_t *p, size_t n, struct dev *d) { size_t off = 0;
  while (off + 2 <= n) { uint8_t type = p[off], len = p[off + 1]; off += 2; if (off + len > n) return -1;
    if (type == 1) { «¦if (len >= sizeof d->name) return -1;»
      memcpy(d->name, p + off, len); } ◀
    off += len; } return 0; }
void rx(int s) { uint8_t pkt[1500]; struct dev d; ssize_t n = recv(s, pkt, sizeof pkt, 0); if (n > 0) parse(pkt, n, &d); }`,
  );
  twin(
    120,
    'a length that is read from a file',
    c`int load(FILE *f) { uint16_t len; char title[64]; if (fread(&len, sizeof len, 1, f) != 1) return -1; «¦if (len >= sizeof title) return -1;»
  if (fread(title, 1, len, f) != len) return -1; ◀
  return 0; }`,
  );
  twin(
    120,
    'more than the whole buffer, at any offset',
    c`struct c { char buf[256]; size_t len; };
void feed(struct c *c, int fd) { char t[1024]; ssize_t n = recv(fd, t, sizeof t, 0); if (n <= 0) return; «¦if (c->len + n > sizeof c->buf) return;»
  memcpy(c->buf + c->len, t, n); c->len += n; } ◀`,
  );
  twin(
    120,
    'a loop of getchar',
    c`int main(void) { char w[32]; int c, i = 0; while ((c = getchar()) != EOF && c != '\n' «¦&& i < 31»)
  w[i++] = c; ◀
  w[i] = 0; puts(w); }`,
  );
  twin(
    120,
    'the argument of an option',
    c`int main(int argc, char **argv) { char out[64]; int c; while ((c = getopt(argc, argv, "o:")) != -1) if (c == 'o')
  «strcpy(out, optarg)¦snprintf(out, sizeof out, "%s", optarg)»; ◀
}`,
  );
  twin(
    120,
    'a field from strsep',
    c`int main(void) { char l[256], user[16]; if (!fgets(l, sizeof l, stdin)) return 1; char *p = l; char *f = strsep(&p, ":"); «¦if (strlen(f) >= sizeof user) return 1;»
  strcpy(user, f); } ◀`,
  );
  twin(
    120,
    'up to the end of a line',
    c`static int header(const char *raw, const char *name, char *out«¦, size_t cap») { const char *p = strstr(raw, name); if (!p) return -1; p += strlen(name); const char *e = strstr(p, "\r\n"); if (!e) return -1; size_t n = e - p; «¦if (n >= cap) return -1;»
  memcpy(out, p, n); ◀
  return 0; }
void serve(int fd) { char b[2048], host[64]; ssize_t n = recv(fd, b, sizeof b - 1, 0); if (n <= 0) return; b[n] = 0; header(b, "Host: ", host«¦, sizeof host»); }`,
  );
  twin(
    120,
    'a text that is trimmed from its end',
    c`static char *trim(char *s) { char *e = s + strlen(s); while (e > s && isspace((unsigned char)e[-1])) *--e = 0; return s; }
int main() { char l[512], h[64]; fgets(l, sizeof l, stdin);
«strcpy(h, trim(l));¦» } ◀`,
  );
  cpp.twin(
    120,
    'part of a string',
    c`struct Rec { char name[16]; };
static Rec make(const std::string& n) { Rec r{};
  «std::strcpy(r.name, n.c_str());¦std::strncpy(r.name, n.c_str(), sizeof(r.name) - 1);» ◀
  return r; }
int main() { std::string l; while (std::getline(std::cin, l)) make(l.substr(l.find(' ') + 1)); }`,
  );
  cpp.twin(
    120,
    'a word from standard input',
    c`int main() { std::string w; std::cin >> w; char b[16]; «¦if (w.size() > sizeof b) return 1;»
  std::memcpy(b, w.data(), w.size()); } ◀`,
  );
  cpp.twin(
    120,
    'standard input into an array',
    c`int main() { char b[16];
  std::cin >> «¦std::setw(sizeof b) >> »b; } ◀`,
  );
  cpp.twin(
    120,
    'a word from a string stream',
    c`struct Rec { char name[16]; };
int main() { std::string l; std::getline(std::cin, l); std::istringstream in(l); std::string verb, name; in >> verb >> name; Rec r; «¦if (name.length() >= sizeof r.name) return 1;»
  strcpy(r.name, name.c_str()); } ◀`,
  );
  cpp.twin(
    120,
    'a length that a stream gives',
    c`void load(std::istream& in) { uint32_t len = 0; char name[32]; in.read(reinterpret_cast<char*>(&len), sizeof len); «¦if (len > sizeof name) return;»
  in.read(name, len); } ◀`,
  );
  cpp.twin(
    120,
    'a string that is made of received bytes',
    c`class Conn { char nick_[16]; public: void setNick(const std::string& n) { «¦if (n.size() >= sizeof(nick_)) throw std::length_error("n");»
  std::strcpy(nick_, n.c_str()); } }; ◀
void serve(int fd) { char b[256]; ssize_t n = recv(fd, b, sizeof b, 0); if (n <= 0) return; std::string l(b, n); Conn c; if (l.rfind("NICK ", 0) == 0) c.setNick(l.substr(5)); }`,
  );
  cpp.twin(
    120,
    'a vector of fields',
    c`static std::vector<std::string> split(const std::string& s) { std::vector<std::string> v; std::stringstream in(s); std::string w; while (std::getline(in, w, ',')) v.push_back(w); return v; }
int main() { std::string l; std::getline(std::cin, l); auto f = split(l); if (f.size() < 2) return 1; char sku[12];
  «sprintf(sku,¦snprintf(sku, sizeof sku,» "%s", f[1].c_str()); } ◀`,
  );
});

describe('what passes', () => {
  sound(
    'structs that are swapped, emptied or replaced, and lengths that fit',
    c`struct v { int *d; size_t n, cap; };
static int grow(struct v *v, size_t n) { if (n <= v->cap) return 0; int *p = realloc(v->d, n * sizeof *p); if (!p) return -1; v->d = p; v->cap = n; return 0; }
static int push(struct v *v, int x) { if (grow(v, v->n + 1)) return -1; v->d[v->n++] = x; return 0; }
int two(struct v *v) { push(v, 1); push(v, 2); return v->d[0]; }
struct m { char *s; int n; };
void swap(struct m *a, struct m *b) { struct m t = *a; *a = *b; *b = t; }
void sw(struct m *a, struct m *b) { swap(a, b); free(a->s); free(b->s); }
void take(struct m *a) { struct m t = *a; memset(a, 0, sizeof *a); free(t.s); free(a->s); }
void take2(struct m *a) { struct m t = *a; a->s = NULL; free(t.s); free(a->s); }
void init(struct m *a);
void take3(struct m *a) { struct m t = *a; init(a); free(t.s); free(a->s); }
void repl(struct m *a, struct m *b) { free(a->s); *a = *b; puts(a->s); }
void repl2(struct m *a, struct m *b) { free(a->s); memcpy(a, b, sizeof *a); puts(a->s); }
void take4(struct m *a, struct m *e) { struct m t = *a; *a = *e; free(t.s); free(a->s); }
int rd(int fd) { uint8_t n; char b[256]; if (read(fd, &n, sizeof n) != 1) return -1; return read(fd, b, n); }
int rd2(int fd) { char b[64], o[64]; ssize_t n = read(fd, b, sizeof b); if (n < 1) return -1; uint8_t len = b[0]; if (len + 1 > n) return -1; memcpy(o, b + 1, len); return 0; }
int js(cJSON *r) { cJSON *a = cJSON_GetObjectItem(r, "a"); if (!a || !cJSON_IsString(a)) return 0; return a->valuestring[0]; }
static void set(char *o, const char *s) { strcpy(o, s); }
int main(int argc, char **argv) { char o[16]; int c; while ((c = getopt(argc, argv, "o:")) != -1) if (c == 'o' && strlen(optarg) < sizeof o) set(o, optarg); }`,
  );
  sound(
    'loops and offsets that are limited',
    c`static int line(FILE *f, char *b, int cap) { int c, n = 0; while ((c = getc(f)) != EOF && c != '\n') { if (n >= cap - 1) return -1; b[n++] = c; } b[n] = 0; return n; }
int a(FILE *f) { char b[8]; return line(f, b, sizeof b); }
int b(FILE *f) { char b[8]; for (int i = 0; i < 8; i++) b[i] = getc(f); return b[0]; }
int c(FILE *f) { char b[8], *p = b; int ch; while ((ch = getc(f)) != EOF) { *p++ = ch; if (p == b + 8) { fwrite(b, 1, 8, stdout); p = b; } } return 0; }
int d(int fd) { char b[64], t[256]; size_t u = used(); ssize_t n = read(fd, t, sizeof t); if (n <= 0) return 1; if (n > sizeof b - u) n = sizeof b - u; memcpy(b + u, t, n); return 0; }
static void enc(char *o, const char *s) { for (; *s; s++) { if (isalnum(*s)) *o++ = *s; else { *o++ = '%'; *o++ = "0123456789abcdef"[*s / 16]; *o++ = "0123456789abcdef"[*s % 16]; } } *o = 0; }
int e(void) { char p[30], q[99]; if (!fgets(p, 30, stdin)) return 1; enc(q, p); return system(q); }`,
  );
  cpp.sound(
    'owners that are captured',
    c`struct T { int n; };
void post(std::function<void()> f);
void a() { auto p = std::make_unique<T>(); T* raw = p.get(); post([p = std::move(p)] { p->n++; }); }
void b(std::shared_ptr<T> s) { post([s = std::move(s)] { s->n++; }); }
int c() { auto p = std::make_unique<T>(); auto f = [q = p.get(), &r = *p] { return q->n + r.n; }; return f() + p->n; }`,
  );
  cpp.sound(
    'queues, owners, iterators and strings that are used rightly',
    c`struct Task { int id; std::string name; };
class Q { std::deque<std::unique_ptr<Task>> q_; std::queue<Task*> raw_; std::queue<Task> v_; std::unique_ptr<Task> cur_; std::map<int, Task> m_; std::vector<Task> all_; std::stack<Task> st_; public:
  int next() { auto t = std::move(q_.front()); q_.pop_front(); return t->id; }
  int rel() { Task* t = q_.front().release(); q_.pop_front(); int id = t->id; delete t; return id; }
  int raw() { Task* t = raw_.front(); raw_.pop(); return t->id; }
  int val() { Task t = v_.front(); v_.pop(); return t.id + t.name.size(); }
  int val2() { auto t = std::move(v_.front()); v_.pop(); std::cout << t.name.c_str(); return v_.front().id; }
  void set(std::unique_ptr<Task> t) { cur_.reset(t.release()); cur_->id = 1; }
  Task* renew() { cur_ = std::make_unique<Task>(); cur_->id = 2; cur_ = std::make_unique<Task>(); return cur_.get(); }
  int get(int id) { if (!m_.count(id)) return 0; return m_.find(id)->second.id; }
  int get2(int id) { auto it = m_.find(id); if (it == m_.end()) it = m_.emplace(id, Task{}).first; return it->second.id; }
  int get3(int id) { m_[id].id = 1; return m_.find(id)->second.id; }
  int get4(int id) { auto it = m_.find(id); assert(it != m_.end()); return it->second.id; }
  int get5(int id) { if (auto it = m_.find(id); it != std::end(m_)) return it->second.id; return 0; }
  int get6(int id) { auto it = m_.find(id); if (m_.cend() == it) throw std::out_of_range("x"); return it->second.id; }
  void add(int id) { auto it = std::find_if(all_.begin(), all_.end(), [&](auto& t) { return t.id == id; }); if (it == all_.end()) all_.push_back({id, ""}); else it->name = "x"; }
  void once() { for (auto it = all_.begin(); it != all_.end(); ++it) if (it->id == 0) { all_.push_back(*it); break; } }
};
static bool opens(std::unique_ptr<Task>& out) { out = std::make_unique<Task>(); return true; }
int a() { std::unique_ptr<Task> t; if (!opens(t)) return 0; return t->id; }
int b(bool x) { std::unique_ptr<Task> t; if (x) t = std::make_unique<Task>(); else t.reset(new Task); return t->id; }
int c() { std::shared_ptr<Task> t; try { t = std::make_shared<Task>(); } catch (...) { return 1; } return t->id; }
int d(std::unique_ptr<Task> o) { std::unique_ptr<Task> t; t.swap(o); return t->id; }
int e(std::unique_ptr<Task> o) { std::unique_ptr<Task> t; std::swap(t, o); return t->id; }
static int peek(std::shared_ptr<Task> t) { return t->id; }
int f() { auto t = std::make_shared<Task>(); peek(t); return t->id; }
void g(std::string s) { puts(s.c_str()); s += "x"; puts(s.c_str()); std::string keep = s.c_str(); s.clear(); puts(keep.c_str()); for (int i = 0; i < 3; i++) { const char* p = s.c_str(); puts(p); s = "y"; } }
const std::string& name(); void h() { const char* p = name().c_str(); puts(p); }
void i(std::string s) { s = s.c_str() + 1; puts(s.c_str()); s.assign(s.c_str(), 1); s += s.c_str(); }
int j() { std::unique_ptr<Task> t; int err; std::tie(t, err) = make(); return t->id; }
class H { char* d_; public: H() : d_(new char[4]) {} H(const H& o) : d_(new char[4]) {} ~H() { delete[] d_; } int n() const { return d_[0]; } };
static int use(H h) { return h.n(); } int k() { H h; use(h); return h.n(); }
int l() { std::string w; std::cin >> w; char b[8]; if (w == "yes" || w == "no") strcpy(b, w.c_str()); if (w.length() < 8) strcpy(b, w.c_str()); return 0; }
int m() { std::string w; std::cin >> w; char b[8]; strcpy(b, w.substr(0, 7).c_str()); w.resize(7); strcpy(b, w.c_str()); return 0; }
int n() { std::string w; std::cin >> w; char b[8]; if (w.size() > 7) w = w.substr(0, 7); strcpy(b, w.c_str()); return 0; }
int o() { std::string w; std::cin >> w; char b[16]; std::string x = "a" + w; if (w.size() > 7) return 1; strcpy(b, x.c_str()); return 0; }`,
  );
});

cpp.twin(
  415,
  'a method of a class that is declared in a function',
  c`void walk(char *name) {
  struct Visitor {
    void drop(char *text) { free(text); «free(text);¦» } ◀
  };
  Visitor().drop(name);
}`,
);

twin(
  476,
  'two causes of one fault are reported once',
  c`struct table { int seed; };
struct table *create(int size) {
  struct table *table = calloc(1, sizeof *table);
  if (table && !resize(table, size)) { free(table); table = 0; }
  «¦if (table)» table->seed = 1; ◀
  return table;
}`,
);
