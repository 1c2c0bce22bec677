import { describe, expect, test } from 'vitest';
import { analyzeFiles } from '../support.ts';
import { programsIn } from '../twins.ts';

const c = String.raw;
const { twin, sound } = programsIn('main.c');
const cpp = programsIn('main.cpp');
const NODE = 'struct node { struct node *next; char *name; int id; int refs; };\n';

describe('use after free', () => {
  twin(
    416,
    'walking a list while freeing it',
    c`${NODE}void clear(struct node *head) {
  «for (struct node *n = head; n; n = n->next) free(n);¦while (head) { struct node *next = head->next; free(head); head = next; }» ◀
}`,
  );
  twin(
    416,
    'a field that a destructor in another file has freed',
    c`--- node.h
${NODE}void node_free(struct node *node);
--- node.c
#include "node.h"
void node_free(struct node *node) {
  if (!node) return;
  free(node->name);
  free(node);
}
--- main.c
#include "node.h"
void drop(struct node *node) {
  const char *name = node->name;
  «node_free(node);¦»
  printf("dropped %s\n", name); ◀
  «¦node_free(node);»
}
`,
  );
  twin(
    416,
    'a pointer into memory that realloc moves',
    c`struct list { int *items; size_t count, room; };
static int grow(struct list *list) {
  int *items = realloc(list->items, 2 * list->room * sizeof *items);
  if (!items) return -1;
  list->items = items;
  return 0;
}
int repeat_first(struct list *list) {
  «int *first = &list->items[0];¦int value = list->items[0], *first = &value;»
  if (list->count == list->room && grow(list) != 0) return -1;
  list->items[list->count++] = *first; ◀
  return 0;
}`,
  );
  twin(
    416,
    'a callee that closes a connection when it fails',
    c`struct conn { int fd; long sent; };
static int conn_send(struct conn *conn, const char *text) {
  if (write(conn->fd, text, strlen(text)) < 0) {
    close(conn->fd);
    free(conn);
    return -1;
  }
  return 0;
}
void greet(struct conn *conn) {
  «conn_send(conn, "hello");¦if (conn_send(conn, "hello") < 0) return;»
  conn->sent++; ◀
}`,
  );
  twin(
    416,
    'an entry that a table removes',
    c`${NODE}static struct node *head;
static struct node *find(int id) {
  for (struct node *n = head; n; n = n->next) if (n->id == id) return n;
  return NULL;
}
static void unlink_node(struct node *node) {
  struct node **link = &head;
  while (*link != node) link = &(*link)->next;
  *link = node->next;
  free(node);
}
int expire(int id) {
  struct node *node = find(id);
  if (node == NULL) return -1;
  «¦int refs = node->refs;»
  unlink_node(node);
  return «node->refs¦refs»; ◀
}`,
  );
  sound(
    'counted references, and one condition asked twice',
    c`${NODE}static void unref(struct node *n) { if (--n->refs == 0) free(n); }
int touch(struct node *n) { unref(n); return n->id; }
int finish(struct node *n, int flags) {
  if (flags & 1) free(n);
  puts("done");
  return flags & 1 ? 0 : n->id;
}
struct item { struct item *next, **link; };
void drain(struct item **head) {
  for (struct item *first; (first = *head);) { *first->link = first->next; free(first); }
}
void trace(char *p) { free(p); printf("%p\n", p); }`,
  );
  cpp.twin(
    416,
    'a raw pointer that outlives its owner',
    c`struct Job { int id; };
int finish(std::unique_ptr<Job> job) {
  Job* raw = job.get();
  «job.reset();¦»
  return raw->id; ◀
}`,
  );
  cpp.twin(
    416,
    'a reference into a vector that grows',
    c`struct Item { int count; };
class Cart {
  std::vector<Item> items_;
 public:
  int repeat() {
    Item«&¦» last = items_.back();
    items_.push_back(Item{0});
    return last.count; ◀
  }
};`,
  );
  twin(
    416,
    'a value that is replaced with itself',
    c`${NODE}static void rename_node(struct node *n, const char *name) {
  «free(n->name); n->name = strdup(name);¦char *copy = strdup(name); free(n->name); n->name = copy;»
}
void refresh(struct node *n) { rename_node(n, n->name); } ◀`,
  );
  cpp.twin(
    416,
    'an object that goes with its entry in a map',
    c`struct Peer { int fd; };
class Peers {
  std::map<int, std::unique_ptr<Peer>> all_;
 public:
  Peer* get(int id) { auto it = all_.find(id); return it == all_.end() ? nullptr : it->second.get(); }
  int drop(int id) {
    Peer* peer = get(id);
    if (!peer) return -1;
    «¦const int fd = peer->fd;»
    all_.erase(id);
    return «peer->fd¦fd»; ◀
  }
};`,
  );
  cpp.twin(
    416,
    'an iterator that was erased',
    c`void sweep(std::map<int, int>& ages) {
  for (auto it = ages.begin(); it != ages.end();«++it¦») { ◀
    if (it->second > 9) «ages.erase(it);¦ages.erase(it++); else ++it;»
  }
}`,
  );
  cpp.twin(
    416,
    'a method in another file that deletes what it is given',
    c`--- pool.h
struct Task { int id() const { return id_; } int id_; };
class Pool {
 public:
  void retire(Task* task);
 private:
  int retired_ = 0;
};
--- pool.cpp
#include "pool.h"
void Pool::retire(Task* task) { ++retired_; delete task; }
--- main.cpp
#include "pool.h"
void finish(Pool& pool, Task* task) {
  «pool.retire(task);¦»
  std::cout << task->id() << "\n"; ◀
  «¦pool.retire(task);»
}
`,
  );
});

describe('double free', () => {
  twin(
    415,
    'an error branch that goes on to the clean-up',
    c`int load(FILE *file) {
  int status = -1;
  char *line = malloc(80);
  if (!line) return -1;
  if (!fgets(line, 80, file)) {
    free(line);
    «¦line = NULL;»
    goto done;
  }
  status = 0;
done:
  free(line); ◀
  return status;
}`,
  );
  twin(
    415,
    'a parser that frees its input when it fails',
    c`struct message { char *body; size_t size; };
static int parse(struct message *m) {
  if (m->size < 4 || m->body[0] != '{') {
    free(m->body);
    «¦m->body = NULL;»
    return -1;
  }
  return 0;
}
static void destroy(struct message *m) { free(m->body); free(m); }
int handle(struct message *m) {
  int status = parse(m);
  destroy(m); ◀
  return status;
}`,
  );
  twin(
    415,
    "a header's macro",
    c`--- util.h
#define DISPOSE(p) do { free(p); «¦(p) = NULL;» } while (0)
--- main.c
#include "util.h"
void reset(char *a) {
  DISPOSE(a);
  DISPOSE(a); ◀
}
`,
  );
  sound(
    'the old block when realloc fails',
    'char *grow(char *p) { char *q = realloc(p, 99); if (!q) free(p); return q; }',
  );
  cpp.twin(
    415,
    'a destructor after an explicit close',
    c`class Buffer {
 public:
  Buffer() : data_(new char[64]) {}
  ~Buffer() { delete[] data_; } ◀
  void close() { delete[] data_; «¦data_ = nullptr;» }
 private:
  char* data_;
};
void run() {
  Buffer buffer;
  buffer.close();
}`,
  );
  cpp.twin(
    415,
    'a copy of an object that owns a pointer',
    c`class Buffer {
 public:
  Buffer() : data_(new char[64]) {}
  «¦Buffer(const Buffer&) : data_(new char[64]) {}»
  ~Buffer() { delete[] data_; } ◀
 private:
  char* data_;
};
void run() {
  Buffer first;
  Buffer second = first;
}`,
  );
});

describe('null pointers', () => {
  twin(
    476,
    'a search in another file that finds nothing',
    c`--- table.c
${NODE}struct node *table_find(struct node *table, size_t count, const char *name) {
  if (name == NULL) return NULL;
  for (size_t i = 0; i < count; i++) if (strcmp(table[i].name, name) == 0) return &table[i];
  return NULL;
}
--- main.c
${NODE}struct node *table_find(struct node *, size_t, const char *);
int port(struct node *table, size_t count, int verbose) {
  struct node *entry = table_find(table, count, "port");
  if (verbose) puts("looking");
  return «¦entry == NULL ? 80 : »entry->id; ◀
}
`,
  );
  twin(
    476,
    'a test that only logs',
    c`${NODE}int id(struct node *n) {
  if (n == NULL) { fprintf(stderr, "no node\n"); «¦return -1;» }
  return n->id; ◀
}`,
  );
  twin(476, 'the wrong operator', `${NODE}int is_blank(struct node *n) { return n == NULL «&&¦||» n->id == 0; } ◀`);
  twin(
    476,
    'a variable that is not set',
    c`int port(void) {
  const char *text = getenv("PORT");
  return «¦text == NULL ? 80 : »atoi(text); ◀
}`,
  );
  twin(
    476,
    'a separator that the input lacks',
    c`static int split(char *line) {
  char *equals = strchr(line, '=');
  «¦if (!equals) return -1;»
  *equals = '\0'; ◀
  return 0;
}
int main(void) {
  char line[80];
  while (fgets(line, sizeof line, stdin)) split(line);
}`,
  );
  twin(
    476,
    'a pointer that only one branch sets',
    c`${NODE}int id(struct node *all, int use_first) {
  struct node *n = NULL;
  if (use_first) n = all; «¦else n = all + 1;»
  return n->id; ◀
}`,
  );
  twin(
    690,
    'an allocation in a constructor function',
    c`${NODE}static struct node *node_new(void) {
  struct node *n = calloc(1, sizeof *n);
  if (!n) «return NULL¦abort()»;
  return n;
}
struct node *first(void) {
  struct node *n = node_new();
  n->id = 1; ◀
  return n;
}`,
  );
  sound(
    'tests that end the program, flags, and results that come with a status',
    c`${NODE}void die(const char *why);
int a(struct node *n) { if (!n) die("none"); return n->id; }
int b(struct node *n) { if (!n) g_error("none"); return n->id; }
static void reject(lua_State *L) { lua_error(L); }
int c(lua_State *L, struct node *n) { if (!n) reject(L); return n->id; }
int d(struct node *n) { int has = n != NULL; puts("x"); return has ? n->id : 0; }
static int get(struct node **out, int fd) {
  *out = NULL;
  if (read(fd, &fd, 4) < 0) return -errno;
  *out = malloc(sizeof **out);
  return *out ? 0 : -1;
}
int e(int fd) { struct node *n; return get(&n, fd) < 0 ? 0 : n->id; }
static struct node *get_at(struct node *all, int id) { for (; all; all = all->next) if (all->id == id) return all; return NULL; }
int i(struct node *all, int id) { return has(all, id) ? get_at(all, id)->refs : 0; }
int has(struct node *all, int id) { return count(all, id) > 0; }
int f(void) { return getenv("A") ? atoi(getenv("A")) : 0; }
int g(struct node *all, int count) { struct node *last = NULL; for (int i = 0; i < count; i++) last = &all[i]; return last->id; }
int h(void) { struct node *n = NULL; if (lookup(&n)) return 0; return n->id; }`,
  );
  cpp.twin(
    476,
    'a method that gives nullptr',
    c`struct User { std::string name; };
class Users {
  std::unordered_map<int, User> byId_;
 public:
  const User* find(int id) const {
    auto it = byId_.find(id);
    return it == byId_.end() ? nullptr : &it->second;
  }
};
std::string nameOf(const Users& users, int id) {
  const User* user = users.find(id);
  «¦if (user == nullptr) throw std::out_of_range("user");»
  return user->name; ◀
}`,
  );
  cpp.twin(
    476,
    'a smart pointer that was moved from',
    c`struct Job { int id; };
int submit(std::vector<std::unique_ptr<Job>>& queue) {
  auto job = std::make_unique<Job>();
  «¦const int id = job->id;»
  queue.push_back(std::move(job));
  return «job->id¦id»; ◀
}`,
  );
});

describe('overflows', () => {
  const withName = (copy: string) => c`--- user.h
struct user { int id; char name[32]; };
int user_rename(struct user *user, const char *name);
--- user.c
#include "user.h"
int user_rename(struct user *user, const char *name) {
  ${copy} ◀
  return 0;
}
--- main.c
#include "user.h"
int serve(int fd, struct user *user) {
  char line[256];
  ssize_t n = recv(fd, line, sizeof line - 1, 0);
  if (n <= 0) return -1;
  line[n] = '\0';
  if (strncmp(line, "NAME ", 5) != 0) return -1;
  return user_rename(user, line + 5);
}
`;
  twin(120, 'strcpy', withName('«¦if (strlen(name) >= sizeof user->name) return -1;» strcpy(user->name, name);'));
  twin(
    120,
    'a test that is one off',
    withName('if (strlen(name) «>¦>=» sizeof user->name) return -1; strcpy(user->name, name);'),
  );
  twin(120, 'sprintf', withName('sprintf(user->name, "u-%«¦.20»s", name);'));
  twin(120, 'sscanf', withName('sscanf(name, "%«¦31»s", user->name);'));
  twin(120, 'strcat', withName('strcpy(user->name, "u-"); «strcat(user->name, name)¦strncat(user->name, name, 29)»;'));
  twin(
    120,
    "memcpy by the source's length",
    withName('size_t n = strlen(name); «¦if (n > 31) n = 31;» memcpy(user->name, name, n + 1);'),
  );
  twin(120, 'a loop with no limit', withName(c`int i = 0; while (*name«¦ && i < 31») user->name[i++] = *name++;`));
  twin(
    120,
    'up to a separator',
    withName('size_t n = strcspn(name, " "); «¦if (n > 31) return -1;» memcpy(user->name, name, n);'),
  );
  twin(
    120,
    'a test of the characters but not of their number',
    withName(
      'for (const char *p = name; *p; p++) if (!isalpha(*p)«¦ || p - name > 30») return -1; strcpy(user->name, name);',
    ),
  );
  twin(120, 'gets', 'void ask(void) { char line[64]; «gets(line)¦fgets(line, sizeof line, stdin)»; } ◀');
  twin(
    120,
    'an argument',
    'int main(int argc, char **argv) { char a[16]; if (argc > 1«¦ && strlen(argv[1]) < 16») strcpy(a, argv[1]); } ◀',
  );
  twin(
    120,
    'the wrong size',
    'void ask(int fd) { char small[16], large[64]; read(fd, small, sizeof «large¦small»); } ◀',
  );
  twin(
    120,
    'the end mark after a full read',
    c`void ask(int fd) {
  char line[64];
  ssize_t n = read(fd, line, sizeof line«¦ - 1»);
  if (n > 0) line[n] = '\0'; ◀
}`,
  );
  twin(
    120,
    'no room for the end mark',
    c`char *copy(const char *text) {
  char *result = malloc(strlen(text)«¦ + 1»);
  if (result) strcpy(result, text); ◀
  return result;
}`,
  );
  twin(
    120,
    'a length from the packet',
    c`static int unpack(const unsigned char *packet) {
  unsigned char payload[64];
  size_t length = (packet[0] << 8) | packet[1];
  «¦if (length > sizeof payload) return -1;»
  memcpy(payload, packet + 2, length); ◀
  return payload[0];
}
int serve(int fd) {
  unsigned char packet[1500];
  return recv(fd, packet, sizeof packet, 0) < 2 ? -1 : unpack(packet);
}`,
  );
  sound(
    'copies that fit, or whose source is not known',
    c`void a(void) { char in[32], out[64]; if (fgets(in, sizeof in, stdin)) sprintf(out, "name: %s", in); }
void b(const char *name) { char out[8]; strcpy(out, name); }
static int fits(const char *s) { int n = 0; while (*s++) n++; return n < 8; }
int main(int argc, char **argv) { char out[8]; if (argc > 1 && fits(argv[1])) strcpy(out, argv[1]); }`,
  );
});

twin(
  562,
  'the address of a variable',
  'const char *label(int id) { «¦static» char text[16]; snprintf(text, 16, "#%d", id); return text; } ◀',
);
cpp.twin(
  562,
  "a string's characters",
  'const char* label(const std::string& given) { std::string own = given + "!"; return «own¦given».c_str(); } ◀',
);
cpp.sound(
  'an array that becomes a string',
  'std::string label(int id) { char text[16]; snprintf(text, 16, "#%d", id); return text; }',
);

test('a trace leads from the free, in its own file, to the use', async () => {
  const { findings } = await analyzeFiles({
    'drop.c': 'void drop(int *p) {\n  free(p);\n}\n',
    'main.c': 'int last(int *p) {\n  drop(p);\n  return *p;\n}\n',
  });
  expect(findings).toMatchObject([{ rule: 'use-after-free', message: 'This uses `p` after its memory was freed.' }]);
  expect(findings[0].trace.map(({ path, line, note }) => `${path}:${line} ${note}`)).toEqual([
    'main.c:2 calls drop',
    'drop.c:2 freed',
    'main.c:3 used',
  ]);
});

twin(
  772,
  'a file that an early return leaves open',
  c`int magic(void) {
  FILE *file = fopen("db", "rb");
  if (!file) return -1;
  if (fgetc(file) != 'D') «return -2;¦{ fclose(file); return -2; }» ◀
  return fclose(file);
}`,
);
sound(
  'files that are kept, handed over or left to the end of the program',
  c`struct log { FILE *file; };
FILE *a(void) { return fopen("a", "r"); }
void b(struct log *log) { log->file = fopen("a", "r"); }
void d(void) { static FILE *file; if (!file) file = fopen("a", "r"); if (file) fputs("x", file); }
void e(const char *name) { FILE *in = name ? fopen(name, "r") : stdin; if (!in) return; fgetc(in); if (in != stdin) fclose(in); }
void f(void) { FILE *in = fopen("a", "r"); if (in) adopt(in); }
int main(void) { FILE *in = fopen("a", "r"); return in ? fgetc(in) : 1; }`,
);
twin(
  120,
  'an argument that is handed on',
  c`static void keep(char *to, const char *text) { «strcpy(to, text)¦snprintf(to, 8, "%s", text)»; } ◀
int main(int argc, char **argv) { char name[8]; if (argc > 1) keep(name, argv[1]); }`,
);
