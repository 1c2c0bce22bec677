import { describe } from 'vitest';
import { programsIn } from '../twins.ts';

const c = String.raw;
const { twin } = programsIn('main.c');
const cpp = programsIn('main.cpp');

describe('pieces of a line', () => {
  twin(
    22,
    'what follows the first slash, but not the last',
    c`void serve(int sock) {
  char line[512] = {0}, path[600];
  if (recv(sock, line, sizeof line - 1, 0) <= 0) return;
  char *slash = «strchr¦strrchr»(line, '/');
  const char *name = slash ? slash + 1 : line;
  snprintf(path, sizeof path, "/srv/files/%s", name);
  unlink(path); ◀
}`,
  );
  twin(
    78,
    'a value beside a key that is compared',
    c`int main() { char l[99]; gets_s(l); char *eq = strchr(l, '='); if (!eq) return 1; char *v = eq + 1; *eq = 0;
if (strcmp(l, "cmd") == 0) system(«v¦l»); } ◀`,
  );
  twin(
    78,
    'the same, with the key taken before the cut',
    c`int main() { char l[99]; gets_s(l); char *k = l; char *eq = strchr(l, '='); if (!eq) return 1; *eq = 0; char *v = eq + 1;
if (strcmp(k, "cmd") == 0) system(«v¦k»); } ◀`,
  );
  twin(
    78,
    'an array of words',
    c`int main() { char l[99], *av[8]; int n = 0; gets_s(l); for (char *t = strtok(l, " "); t && n < 8; t = strtok(NULL, " ")) av[n++] = t;
if (n == 2 && strcmp(av[0], "ping") == 0) system(av[«1¦0»]); } ◀`,
  );
  twin(
    134,
    'words that a loop splits, and a table of commands',
    c`struct client { int fd; char nick[32]; };
static void reply(struct client *c, const char *fmt, ...) { va_list ap; va_start(ap, fmt);
  vdprintf(c->fd, fmt, ap); ◀
  va_end(ap); }
static void cmd_echo(struct client *c, int argc, char **argv) { if (argc > 1) reply(c, «argv[1]¦"%s", argv[1]»); }
static const struct { const char *name; void (*run)(struct client *, int, char **); } COMMANDS[] = { { "ECHO", cmd_echo }, { NULL, NULL } };
static int split(char *line, char **argv, int max) {
  int n = 0; char *p = line;
  while (*p && n < max) { while (*p == ' ') p++; argv[n++] = p; while (*p && *p != ' ') p++; if (*p) *p++ = 0; }
  return n;
}
void session(struct client *c) {
  char line[256], *argv[8];
  ssize_t n = read(c->fd, line, sizeof line - 1);
  if (n <= 0) return;
  line[n] = 0;
  int argc = split(line, argv, 8);
  for (int i = 0; argc && COMMANDS[i].name; i++) if (!strcasecmp(COMMANDS[i].name, argv[0])) COMMANDS[i].run(c, argc, argv);
}`,
  );
  twin(
    78,
    'two fields that one helper copies out',
    c`static int get_param(const char *qs, const char *key, char *out, size_t cap) {
  size_t klen = strlen(key);
  const char *p = qs;
  while (p && *p) {
    if (strncmp(p, key, klen) == 0 && p[klen] == '=') {
      const char *v = p + klen + 1;
      size_t n = strcspn(v, "&");
      if (n >= cap) return -1;
      memcpy(out, v, n); out[n] = '\0';
      return 0;
    }
    p = strchr(p, '&');
    if (p) p++;
  }
  return -1;
}
static const char *const SERVICES[] = { "nginx", "redis", NULL };
static const char *known(const char *s) { for (int i = 0; SERVICES[i]; i++) if (strcmp(SERVICES[i], s) == 0) return SERVICES[i]; return NULL; }
int main(void) {
  char action[16], unit[64], cmd[128];
  const char *qs = getenv("QUERY_STRING");
  if (!qs || get_param(qs, "action", action, sizeof action) || get_param(qs, "unit", unit, sizeof unit)) return 1;
  if (strcmp(action, "status") != 0) return 1;
  «¦if (!known(unit)) return 1;»
  snprintf(cmd, sizeof cmd, "systemctl %s %s", action, unit);
  return system(cmd); ◀
}`,
  );
  cpp.twin(
    78,
    'the argument after an option',
    c`int main(int argc, char* argv[]) { std::vector<std::string> args(argv + 1, argv + argc); std::string b;
  for (size_t i = 0; i + 1 < args.size(); ++i) if (args[i] == "--branch") b = args[«++i¦i»];
  system(b.c_str()); } ◀`,
  );
  twin(
    22,
    'a decoding loop checks nothing',
    c`static void dec(char *s) { char *o = s; while (*s) { if (*s == '%' && s[1]) { *o++ = 1 + s[1]; s += 3; } else *o++ = *s++; } *o = 0; }
int main() { char p[99]; gets_s(p); dec(p);
«unlink(p);¦» } ◀`,
  );
  twin(
    22,
    'a test that comes before the decoding',
    c`static void decode(char *o, const char *s, size_t cap) { size_t n = 0; while (*s && n + 1 < cap) { unsigned v; if (*s == '%' && sscanf(s + 1, "%2x", &v) == 1) { o[n++] = (char)v; s += 3; } else o[n++] = *s++; } o[n] = 0; }
void get(int fd) { char raw[256] = {0}, name[256], path[300]; if (recv(fd, raw, 255, 0) <= 0) return;
  «if (strstr(raw, "..")) return;¦» decode(name, raw, sizeof name); «¦if (strstr(name, "..")) return;»
  snprintf(path, sizeof path, "www/%s", name);
  int in = open(path, O_RDONLY); close(in); } ◀`,
  );
  cpp.twin(
    78,
    'what a pattern captures',
    c`int main() { std::string line; std::getline(std::cin, line); std::smatch m; static const std::regex re(R"(^PING («.+¦[a-z0-9.]+»)$)");
  if (std::regex_match(line, m, re))
    std::system(("ping " + m[1].str()).c_str()); } ◀`,
  );
});

describe('ways through a program', () => {
  twin(
    78,
    'a global struct of another file',
    c`--- cfg.h
struct options { const char *host; int count; };
extern struct options opts;
int run_ping(void);
--- ping.c
#include "cfg.h"
int run_ping(void) {
«system(opts.host);¦» } ◀
--- main.c
#include "cfg.h"
struct options opts = { "localhost", 1 };
int main(int argc, char **argv) { opts.host = argv[1]; return run_ping(); }`,
  );
  twin(
    78,
    'a field of a union in a struct',
    c`enum op { OP_NONE, OP_DIG, OP_UPTIME };
struct request { enum op op; union { struct { char host[128]; } dig; int n; } u; };
static int decode(const char *line, struct request *out) {
  if (strncmp(line, "DIG ", 4) == 0) { out->op = OP_DIG; strlcpy(out->u.dig.host, line + 4, sizeof out->u.dig.host); return 0; }
  if (strcmp(line, "UPTIME") == 0) { out->op = OP_UPTIME; return 0; }
  return -1; }
#define RUN(buf, fmt, ...) (snprintf(buf, sizeof(buf), fmt, __VA_ARGS__), system(buf))
static int ok(const char *s) { size_t n = strlen(s); if (n == 0 || n > 64) return 0; for (size_t i = 0; i < n; i++) { char c = s[i]; if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '.') continue; return 0; } return 1; }
static void execute(const struct request *r) { char cmd[200];
  switch (r->op) { case OP_DIG: «¦if (!ok(r->u.dig.host)) break;»
    RUN(cmd, "dig %s", r->u.dig.host); break; ◀
  case OP_UPTIME: system("uptime"); break; default: break; } }
void client(int fd) { FILE *in = fdopen(fd, "r"); char l[256]; struct request r; if (!in) return;
  while (fgets(l, sizeof l, in)) { l[strcspn(l, "\r\n")] = 0; if (decode(l, &r) == 0) execute(&r); } fclose(in); }`,
  );
  cpp.twin(
    78,
    'a capture with an initialiser',
    c`static std::pair<std::string, std::string> cut(const std::string& s) { auto p = s.find(' '); return {s.substr(0, p), p == std::string::npos ? "" : s.substr(p + 1)}; }
int main() { std::string l; std::getline(std::cin, l); auto [verb, rest] = cut(l); if (verb != "say") return 1;
  «¦if (!std::all_of(rest.cbegin(), rest.cend(), ::isalnum)) return 1;»
  std::thread t([text = rest] { std::system(("espeak " + text).c_str()); }); t.join(); } ◀`,
  );
  cpp.twin(
    78,
    'accumulate',
    c`int main() { std::vector<std::string> v; for (std::string w; std::cin >> w;) v.emplace_back(«w¦std::to_string(w.size())»);
  std::string cmd = std::accumulate(v.begin(), v.end(), std::string("tar cf a"), [](std::string a, const std::string& b) { return a + " " + b; });
  return std::system(cmd.c_str()); } ◀`,
  );
  cpp.twin(
    78,
    'std::quoted, which does not stop a shell',
    c`int main() { std::string f; std::getline(std::cin, f); std::ostringstream o; o << "cat " << «std::quoted(f)¦f.size()»;
  return std::system(o.str().c_str()); } ◀`,
  );
  twin(
    78,
    'the argument of a thread',
    c`struct task { char host[64]; };
static void *probe(void *arg) {
  struct task *t = arg; char cmd[128];
  snprintf(cmd, sizeof cmd, "ping -c1 %s", t->host);
  system(cmd); ◀
  free(t); return NULL;
}
void accept_one(int sock) {
  struct task *t = calloc(1, sizeof *t); pthread_t id; struct in_addr a;
  if (!t) return;
  if (recv(sock, t->host, sizeof t->host - 1, 0) <= 0 «¦|| inet_pton(AF_INET, t->host, &a) != 1») { free(t); return; }
  pthread_create(&id, NULL, probe, t);
}`,
  );
  twin(
    78,
    'a callback in an array of subscribers',
    c`--- bus.h
typedef void (*handler_fn)(const char *payload, void *ctx);
struct bus { struct { const char *topic; handler_fn fn; void *ctx; } subs[8]; int n; };
void bus_on(struct bus *b, const char *topic, handler_fn fn, void *ctx);
void bus_emit(struct bus *b, const char *topic, const char *payload);
--- bus.c
#include "bus.h"
void bus_on(struct bus *b, const char *topic, handler_fn fn, void *ctx) { if (b->n == 8) return; b->subs[b->n].topic = topic; b->subs[b->n].fn = fn; b->subs[b->n].ctx = ctx; b->n++; }
void bus_emit(struct bus *b, const char *topic, const char *payload) { for (int i = 0; i < b->n; i++) if (strcmp(b->subs[i].topic, topic) == 0) b->subs[i].fn(payload, b->subs[i].ctx); }
--- main.c
#include "bus.h"
static void on_say(const char *text, void *ctx) {
  «char cmd[300]; snprintf(cmd, sizeof cmd, "espeak \"%s\"", text); system(cmd);¦if (fork() == 0) { execlp("espeak", "espeak", "--", text, (char *)NULL); _exit(127); }» ◀
}
int main(void) {
  struct bus b = {0}; char buf[256]; int s = socket(AF_INET, SOCK_DGRAM, 0);
  bus_on(&b, "say", on_say, NULL);
  for (;;) {
    ssize_t n = recvfrom(s, buf, sizeof buf - 1, 0, NULL, NULL);
    if (n <= 0) break;
    buf[n] = 0;
    char *sep = memchr(buf, ':', n);
    if (!sep) continue;
    *sep++ = 0;
    bus_emit(&b, buf, sep);
  }
}`,
  );
  twin(
    78,
    'a pointer to the next element of an array',
    c`--- include/spool.h
#ifndef SPOOL_H
#define SPOOL_H
typedef struct spool spool_t;
typedef enum { SPOOL_OK = 0, SPOOL_EINVAL = -1, SPOOL_EFULL = -2 } spool_rc;
spool_t *spool_new(void);
spool_rc spool_add(spool_t *s, const char *printer, int copies);
void spool_flush(spool_t *s);
#endif
--- src/spool.c
#include "spool.h"
#define MAX_JOBS 16
struct job { char printer[64]; int copies; };
struct spool { struct job jobs[MAX_JOBS]; size_t count; };
spool_t *spool_new(void) { return calloc(1, sizeof(spool_t)); }
static bool valid_name(const char *s) {
  if (s == NULL || *s == '\0' || *s == '-') return false;
  for (const char *p = s; *p != '\0'; ++p) {
    unsigned char c = (unsigned char)*p;
    if (!(isalnum(c) || c == '_' || c == '-')) return false;
  }
  return true;
}
spool_rc spool_add(spool_t *s, const char *printer, int copies) {
  if (s->count >= MAX_JOBS) return SPOOL_EFULL;
  if («printer[0] == '\0'¦!valid_name(printer)») return SPOOL_EINVAL;
  struct job *j = &s->jobs[s->count++];
  snprintf(j->printer, sizeof(j->printer), "%s", printer);
  j->copies = copies;
  return SPOOL_OK;
}
void spool_flush(spool_t *s) {
  for (size_t i = 0; i < s->count; i++) {
    const struct job *j = &s->jobs[i];
    char cmd[160];
    snprintf(cmd, sizeof(cmd), "lp -d %s -n %d", j->printer, j->copies);
    if (system(cmd) != 0) perror("lp"); ◀
  }
  s->count = 0;
}
--- src/main.c
#include "spool.h"
int main(void) {
  spool_t *s = spool_new();
  char line[256], name[64]; int n;
  if (!s) return 1;
  while (fgets(line, sizeof line, stdin)) {
    if (sscanf(line, "PRINT %63s %d", name, &n) == 2) spool_add(s, name, n);
    else if (strncmp(line, "FLUSH", 5) == 0) spool_flush(s);
  }
  free(s);
  return 0;
}`,
  );
  twin(
    78,
    'the program of a list of arguments',
    c`int main(int argc, char **argv) { char *av[8] = { «argv[1]¦"ls"» }; int n = 1; for (int i = 2; i < argc && n < 7; i++) av[n++] = argv[i]; av[n] = NULL;
execvp(«av[0]¦"ls"», av); } ◀`,
  );
  cpp.twin(
    78,
    'a struct that is passed in braces',
    c`struct Job { int id; std::string input; };
class Pool { std::queue<Job> jobs_; public:
  void submit(Job j) { jobs_.push(std::move(j)); }
  void drain() { while (!jobs_.empty()) { Job j = std::move(jobs_.front()); jobs_.pop();
    std::system(("ffmpeg -i " + «j.input¦std::to_string(j.id)»).c_str()); } } }; ◀
int main() { auto pool = std::make_shared<Pool>(); std::string l; int id = 0; while (std::getline(std::cin, l)) pool->submit({++id, l}); pool->drain(); }`,
  );
  cpp.twin(
    22,
    'handlers that are emplaced in a map',
    c`class Connection { int fd_; std::string pending_; public:
  explicit Connection(int fd) : fd_(fd) {}
  bool readLine(std::string& out) {
    size_t pos;
    while ((pos = pending_.find('\n')) == std::string::npos) { char chunk[256]; ssize_t n = ::recv(fd_, chunk, sizeof chunk, 0); if (n <= 0) return false; pending_.append(chunk, n); }
    out = pending_.substr(0, pos); pending_.erase(0, pos + 1); return true;
  } };
struct Handler { virtual ~Handler() = default; virtual void handle(const std::string&) = 0; };
struct Fetch : Handler { void handle(const std::string& name) override {
  «¦if (name.find("..") != std::string::npos) return;»
  std::ifstream in("/srv/" + name); } }; ◀
void serve(int fd) { Connection c(fd); std::map<std::string, std::unique_ptr<Handler>> hs; hs.emplace("GET", std::make_unique<Fetch>());
  std::string line; while (c.readLine(line)) { auto it = hs.find(line.substr(0, 3)); if (it != hs.end()) it->second->handle(line.substr(4)); } }`,
  );
  cpp.twin(
    78,
    'an implementation that is passed to a constructor',
    c`--- exec.h
#pragma once
class Executor { public: virtual ~Executor() = default; virtual int run(const std::string& cmd) = 0; };
class ShellExecutor final : public Executor { public: int run(const std::string& cmd) override; };
--- exec.cpp
#include "exec.h"
int ShellExecutor::run(const std::string& cmd) {
  return std::system(cmd.c_str()); ◀
}
--- svc.h
#include "exec.h"
struct Request { std::string verb; std::map<std::string, std::string> params; std::string param(const std::string& k) const; };
class Diagnostics { public: explicit Diagnostics(std::shared_ptr<Executor> e) : exec_(std::move(e)) {} int trace(const Request& r); private: std::shared_ptr<Executor> exec_; };
--- svc.cpp
#include "svc.h"
namespace { bool isHost(std::string_view h) { return !h.empty() && std::all_of(h.begin(), h.end(), [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '-'; }); } }
std::string Request::param(const std::string& k) const { auto it = params.find(k); return it == params.end() ? std::string() : it->second; }
int Diagnostics::trace(const Request& r) { const std::string host = r.param("host"); if («host.empty()¦!isHost(host)») return -1; return exec_->run("traceroute " + host); }
--- main.cpp
#include "svc.h"
static Request parse(const std::string& line) { Request r; std::istringstream in(line); in >> r.verb; std::string kv;
  while (in >> kv) { const auto eq = kv.find('='); if (eq != std::string::npos) r.params[kv.substr(0, eq)] = kv.substr(eq + 1); } return r; }
int main() { Diagnostics d(std::make_shared<ShellExecutor>()); for (std::string l; std::getline(std::cin, l);) { Request r = parse(l); if (r.verb == "trace") d.trace(r); } }`,
  );
  cpp.twin(
    134,
    'the message of an exception',
    c`static int parse(const std::string& s) { if (s.size() > 3) throw std::runtime_error("bad value: " + s); return 1; }
int main() { std::string l; std::cin >> l; try { parse(l); } catch (const std::exception& e) {
  syslog(LOG_ERR, «e.what()¦"%s", e.what()»); } } ◀`,
  );
});

describe('sources', () => {
  twin(
    22,
    'a name in an archive',
    c`struct tar_header { char name[100]; char size[12]; };
static void extract(const struct tar_header *h, const char *dest) {
  char out[512];
  «¦if (h->name[0] == '/' || strstr(h->name, "..")) return;»
  snprintf(out, sizeof out, "%s/%.100s", dest, h->name);
  FILE *f = fopen(out, "wb"); ◀
  if (f) fclose(f);
}
int main(int argc, char **argv) {
  struct tar_header h;
  FILE *in = fopen(argv[1], "rb");
  if (!in) return 1;
  while (fread(&h, sizeof h, 1, in) == 1) extract(&h, argv[2]);
}`,
  );
  twin(
    78,
    'a line that is read with fgetc',
    c`static int read_line(FILE *in, char *buf, size_t size) { size_t n = 0; int c; while ((c = fgetc(in)) != EOF && c != '\n') if (n + 1 < size) buf[n++] = (char)c; buf[n] = 0; return c != EOF; }
int main(void) { char name[64], cmd[128];
  while (read_line(stdin, name, sizeof name)) {
    «¦if (strspn(name, "abcdefghijklmnopqrstuvwxyz") != strlen(name)) continue;»
    strcpy(cmd, "id "); strncat(cmd, name, sizeof cmd - strlen(cmd) - 1);
    system(cmd); ◀
  } }`,
  );
  twin(
    78,
    'the names in a folder',
    c`void thumbs(const char *dir) { DIR *d = opendir("/srv/uploads"); struct dirent *e; char cmd[600]; if (!d) return;
  while ((e = readdir(d))) { «snprintf(cmd, sizeof cmd, "convert %s out.png", e->d_name);¦snprintf(cmd, sizeof cmd, "convert %lu out.png", e->d_ino);»
    system(cmd); } ◀
  closedir(d); }`,
  );
  cpp.twin(
    78,
    'a socket of Asio',
    c`void session(asio::ip::tcp::socket& sock) { char data[256]; size_t n = sock.read_some(asio::buffer(data)); std::string host(data, n);
  std::system(("ping " + «host¦std::to_string(n)»).c_str()); } ◀`,
  );
});

describe('validation', () => {
  twin(
    78,
    'quoting through a string builder',
    c`--- sb.h
struct sb { char *data; size_t len, cap; };
void sb_init(struct sb *b); void sb_add(struct sb *b, const char *s); void sb_addc(struct sb *b, char c); void sb_free(struct sb *b);
--- sb.c
#include "sb.h"
void sb_init(struct sb *b) { b->data = NULL; b->len = b->cap = 0; }
static void grow(struct sb *b, size_t need) {
  if (b->len + need + 1 <= b->cap) return;
  size_t cap = b->cap ? b->cap * 2 : 64;
  while (cap < b->len + need + 1) cap *= 2;
  char *p = realloc(b->data, cap);
  if (!p) abort();
  b->data = p; b->cap = cap;
}
void sb_add(struct sb *b, const char *s) { size_t n = strlen(s); grow(b, n); memcpy(b->data + b->len, s, n + 1); b->len += n; }
void sb_addc(struct sb *b, char c) { grow(b, 1); b->data[b->len++] = c; b->data[b->len] = 0; }
void sb_free(struct sb *b) { free(b->data); b->data = NULL; }
--- main.c
#include "sb.h"
static void add_quoted(struct sb *b, const char *s) {
  sb_addc(b, '\'');
  for (; *s; s++) { if (*s == '\'') sb_add(b, "'\\''"); else sb_addc(b, *s); }
  sb_addc(b, '\'');
}
int main(int argc, char **argv) {
  struct sb cmd;
  sb_init(&cmd);
  sb_add(&cmd, "tar czf backup.tgz --");
  for (int i = 1; i < argc; i++) { sb_add(&cmd, " "); «sb_add¦add_quoted»(&cmd, argv[i]); }
  int rc = system(cmd.data); ◀
  sb_free(&cmd);
  return rc;
}`,
  );
  twin(
    78,
    'a quoted copy, but not its original',
    c`static int quote(const char *s, char *o, size_t cap) { size_t j = 0; o[j++] = '\'';
  for (size_t i = 0; s[i]; i++) { if (j + 6 > cap) return -1; if (s[i] == '\'') { o[j++] = '\''; o[j++] = '\\'; o[j++] = '\''; o[j++] = '\''; } else o[j++] = s[i]; } o[j++] = '\''; o[j] = 0; return 0; }
int main(int argc, char **argv) { char q[200], cmd[300]; if (argc < 2 || quote(argv[1], q, sizeof q)) return 1; snprintf(cmd, sizeof cmd, "wc %s", «argv[1]¦q»);
  return system(cmd); } ◀`,
  );
  twin(
    22,
    'the components of a copy of a path',
    c`static int safe(const char *p) { char copy[256], *save; if (p[0] == '/') return 0; snprintf(copy, sizeof copy, "%s", p);
  for (char *t = strtok_r(copy, "/", &save); t; t = strtok_r(NULL, "/", &save)) if (strcmp(t, «"."¦".."») == 0) return 0; return 1; }
int main() { char p[99]; gets_s(p); if (!safe(p)) return 1;
unlink(p); } ◀`,
  );
  twin(
    22,
    'a comparison of a whole path with two dots',
    c`int main() { char p[99]; gets_s(p); if (!strcmp(p, "..") «¦|| strchr(p, '/')») return 1;
unlink(p); } ◀`,
  );
  cpp.twin(
    22,
    'components from a stream',
    c`static bool safe(const std::string& p) { std::stringstream ss(p); std::string seg; while (std::getline(ss, seg, '/')) if (seg == «"."¦".."») return false; return true; }
int main() { std::string p; std::cin >> p; if (!safe(p)) return 1;
std::ifstream f("/a/" + p); } ◀`,
  );
  cpp.twin(
    22,
    'the components of a filesystem path',
    c`namespace fs = std::filesystem;
static bool isSafe(const fs::path& p) { if (p.is_absolute()) return false; for (const auto& part : p) if (part == "..") return false; return true; }
void put(int fd) { std::vector<char> buf(512); auto n = recv(fd, buf.data(), buf.size(), 0); if (n <= 0) return;
  std::string name(buf.begin(), buf.begin() + n);
  «¦if (!isSafe(name)) return;»
  fs::path out = "/data"; out /= name;
  std::ofstream file(out); } ◀`,
  );
  cpp.twin(
    22,
    'the first component of a relative path',
    c`namespace fs = std::filesystem;
void drop(const fs::path& root, int fd) { std::string name(256, '\0');
  auto n = recv(fd, &name[0], name.size(), 0); if (n <= 0) return; name.resize(n);
  fs::path target = (root / name).lexically_normal();
  «¦auto rel = target.lexically_relative(root); if (rel.empty() || *rel.begin() == "..") return;»
  fs::remove(target); } ◀`,
  );
  cpp.twin(
    22,
    'a relative path that starts with two dots',
    c`namespace fs = std::filesystem;
int main() { std::string n; std::getline(std::cin, n); const fs::path root = "/srv"; fs::path p = fs::weakly_canonical(root / n);
  «¦const std::string rel = fs::relative(p, root).string(); if (rel.empty() || rel.rfind("..", 0) == 0) return 1;»
  std::ofstream out(p); } ◀`,
  );
  cpp.twin(
    22,
    'mismatch with the root',
    c`namespace fs = std::filesystem;
class Store { fs::path root_; public:
  explicit Store(fs::path root) : root_(fs::canonical(root)) {}
  std::optional<fs::path> resolve(const std::string& name) const {
    auto full = fs::weakly_canonical(root_ / name);
    «¦auto [a, b] = std::mismatch(root_.begin(), root_.end(), full.begin(), full.end()); if (a != root_.end()) return std::nullopt;»
    return full;
  }
  std::string read(const std::string& name) const {
    auto p = resolve(name);
    if (!p) return {};
    std::ifstream in(*p, std::ios::binary); ◀
    return std::string(std::istreambuf_iterator<char>(in), {});
  } };
int main() { Store s("/srv"); std::string n; while (std::cin >> n) std::cout << s.read(n); }`,
  );
  cpp.twin(
    78,
    'erase and remove_if',
    c`static std::string strip(std::string s) { s.erase(std::remove_if(s.begin(), s.end(), [](unsigned char c) { return «c == '\r'¦!std::isalnum(c)»; }), s.end()); return s; }
int main() { std::string u; std::cin >> u;
  std::system(("id " + strip(u)).c_str()); } ◀`,
  );
  cpp.twin(
    78,
    'copy_if, but not transform',
    c`int main() { std::string u, v; std::cin >> u;
  «std::transform(u.begin(), u.end(), std::back_inserter(v), [](unsigned char c) { return std::tolower(c); });¦std::copy_if(u.begin(), u.end(), std::back_inserter(v), [](unsigned char c) { return std::isalnum(c); });»
  std::system(("id " + v).c_str()); } ◀`,
  );
  cpp.twin(
    78,
    'find_if',
    c`static std::optional<std::string> env(const char* n) { if (const char* v = std::getenv(n)) return std::string{v}; return std::nullopt; }
int main() { auto tag = env("IMAGE_TAG").value_or("latest");
  «¦if (std::find_if(tag.begin(), tag.end(), [](char c) { return !isalnum(c); }) != tag.end()) return 1;»
  return std::system(("docker pull app:" + tag).c_str()); } ◀`,
  );
});
