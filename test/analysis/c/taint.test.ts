import { describe } from 'vitest';
import { programsIn } from '../twins.ts';

const c = String.raw;

describe('C', () => {
  const { twin, sound } = programsIn('main.c');

  /** A CGI program that gives its query to `handle`. */
  const cgi = (code: string) =>
    `${code}\nint main(void) {\n  const char *query = getenv("QUERY_STRING");\n  return query ? handle(query) : 1;\n}\n`;
  const command = (guard: string, helpers = '') =>
    cgi(
      `${helpers}\nstatic int handle(const char *name) {\n  char line[200];\n  «¦${guard}»\n  snprintf(line, sizeof line, "du -s /srv/%s", name);\n  return system(line); ◀\n}`,
    );
  const path = (guard: string) =>
    cgi(
      `static int handle(const char *name) {\n  char path[200];\n  ${guard}\n  snprintf(path, sizeof path, "%s/%s", "/srv", name);\n  return unlink(path); ◀\n}`,
    );

  twin(78, 'strspn against the length', command('if (strspn(name, "abc0123_") != strlen(name)) return 1;'));
  twin(78, 'strspn kept in a variable', command('size_t n = strspn(name, "abc"); if (n == 0 || name[n]) return 1;'));
  twin(78, 'strpbrk of what a shell reads', command('if (strpbrk(name, ";|&$`<>() \\n")) return 1;'));
  twin(
    78,
    'a pointer loop',
    command(c`for (const char *p = name; *p; p++) if (!isalnum((unsigned char)*p) && *p != '-') return 1;`),
  );
  twin(
    78,
    'a loop that stops at a bad character',
    command('const char *p = name; while (isalnum(*p)) p++; if (*p) return 1;'),
  );
  twin(78, 'inet_pton', command('struct in_addr address; if (inet_pton(AF_INET, name, &address) != 1) return 1;'));
  twin(78, 'comparisons with constants', command('if (strcmp(name, "logs") != 0 && strcmp(name, "mail")) return 1;'));
  twin(
    78,
    'an index loop over ranges, in a helper that gives a status',
    command(
      'if (check(name) < 0) return 1;',
      c`static int check(const char *s) {
  size_t length = strlen(s);
  if (length == 0 || length > 32) return -1;
  for (size_t i = 0; i < length; i++) {
    char c = s[i];
    if (!((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_')) return -1;
  }
  return 0;
}`,
    ),
  );
  twin(
    78,
    'a helper for one character',
    command(
      'if (!is_name(name)) return 1;',
      c`static bool is_plain(unsigned char c) { return isalnum(c) || strchr("._-", c) != NULL; }
static bool is_name(const char *s) {
  if (*s == '\0' || *s == '-') return false;
  for (; *s != '\0'; ++s) if (!is_plain(*s)) return false;
  return true;
}`,
    ),
  );
  twin(
    78,
    'a flag that a loop clears',
    command(
      c`int ok = 1; for (int i = 0; name[i]; i++) { if (!isdigit(name[i])) { ok = 0; break; } } if (!ok) return 1;`,
    ),
  );
  twin(
    78,
    'a table of allowed names',
    command(
      'if (!is_known(name)) return 1;',
      c`static const char *const KNOWN[] = {"logs", "mail", NULL};
static int is_known(const char *s) {
  for (size_t i = 0; KNOWN[i] != NULL; i++) if (strcmp(KNOWN[i], s) == 0) return 1;
  return 0;
}`,
    ),
  );
  twin(
    78,
    'a regular expression',
    command(
      'regex_t re; regcomp(&re, "^[a-z]+$", REG_EXTENDED); int rc = regexec(&re, name, 0, NULL, 0); regfree(&re); if (rc != 0) return 1;',
    ),
  );
  twin(
    78,
    'a loop that only looks at the text checks nothing',
    cgi(c`static int handle(const char *name) {
  int spaces = 0;
  while (*name == ' ') name++;
  for (const char *p = name; *p; p++) if («*p == ' '¦!isalpha(*p)») «spaces++¦return 1»;
  return system(name) + spaces; ◀
}`),
  );
  twin(
    78,
    'bad characters replaced in place',
    cgi(c`static void clean(char *s) {
  for (; *s; s++) if («*s == '+'¦!isalnum(*s)») *s = '_';
}
static int handle(const char *query) {
  char name[64], line[100];
  strncpy(name, query, sizeof name - 1);
  name[sizeof name - 1] = '\0';
  clean(name);
  sprintf(line, "id %.63s", name);
  return system(line); ◀
}`),
  );
  twin(
    78,
    'a copy made a character at a time, through a second pointer',
    cgi(c`static void decode(char *out, size_t size, const char *in) {
  char *w = out;
  for (; *in && --size; in++) {
    «¦if (!isalnum(*in)) continue;»
    *w++ = *in == '+' ? ' ' : *in;
  }
  *w = '\0';
}
static int handle(const char *query) {
  char host[64], line[100] = "ping -c1 ";
  decode(host, sizeof host, query);
  strncat(line, host, sizeof line - 11);
  return system(line); ◀
}`),
  );
  twin(
    78,
    'a socket, a struct and a table of handlers, in three files',
    c`--- include/request.h
struct request { char verb[8]; char argument[120]; };
int request_read(int fd, struct request *request);
int dispatch(const struct request *request);
--- src/request.c
#include "request.h"
int request_read(int fd, struct request *request) {
  char line[256];
  ssize_t n = recv(fd, line, sizeof line - 1, 0);
  if (n <= 0) return -1;
  line[n] = '\0';
  return sscanf(line, "%7s «%119s¦%119[a-z0-9]»", request->verb, request->argument) == 2 ? 0 : -1;
}
--- src/dispatch.c
#include "request.h"
static int on_status(const char *unit) {
  char *line;
  if (asprintf(&line, "systemctl status %s", unit) < 0) return -1;
  int status = system(line); ◀
  free(line);
  return status;
}
static const struct { const char *verb; int (*run)(const char *); } HANDLERS[] = { { "status", on_status } };
int dispatch(const struct request *request) {
  for (size_t i = 0; i < sizeof HANDLERS / sizeof *HANDLERS; i++)
    if (!strcmp(HANDLERS[i].verb, request->verb)) return HANDLERS[i].run(request->argument);
  return -1;
}
--- src/server.c
#include "request.h"
void serve(int listener) {
  for (;;) {
    struct request request;
    int fd = accept(listener, NULL, NULL);
    if (request_read(fd, &request) == 0) dispatch(&request);
    close(fd);
  }
}
`,
  );
  twin(
    78,
    'a shell, but not a list of arguments',
    c`int main(int argc, char **argv) {
  if (argc < 2) return 2;
  char *const list[] = {«"/bin/sh", "-c"¦"/bin/ls", "--"», argv[1], NULL};
  return execv(list[0], list); ◀
}`,
  );
  twin(
    78,
    'a number in place of the text',
    cgi(c`static int handle(const char *query) {
  char line[64];
  snprintf(line, sizeof line, «"kill %*s", 4, query + 4¦"kill %*ld", 4, strtol(query + 4, NULL, 10)»);
  return system(line); ◀
}`),
  );

  twin(
    78,
    'a later word of a line',
    c`int main(void) {
  char line[80];
  if (!fgets(line, sizeof line, stdin) || !strtok(line, " ")) return 1;
  char *word = strtok(NULL, " ");
  return word ? system(«word¦"true"») : 1; ◀
}`,
  );
  twin(
    134,
    'a line that is read a byte at a time',
    c`static int read_line(int fd, char *line, size_t size) {
  size_t n = 0;
  for (char c; n + 1 < size && recv(fd, &c, 1, 0) == 1;) line[n++] = c;
  line[n] = 0;
  return n;
}
void serve(int fd) { char line[80]; if (read_line(fd, line, sizeof line)) syslog(LOG_INFO, «¦"%s", »line); } ◀`,
  );
  twin(
    78,
    'an array of structs, and a function with a name that C++ has too',
    c`--- form.h
struct form { struct { char *key, *value; } fields[8]; int count; };
const char *find(const struct form *form, const char *key);
--- form.c
#include "form.h"
const char *find(const struct form *form, const char *key) {
  for (int i = 0; i < form->count; i++) if (!strcmp(form->fields[i].key, key)) return form->fields[i].value;
  return "";
}
--- main.c
#include "form.h"
int main(void) {
  struct form form = {0};
  char *query = getenv("QUERY_STRING");
  form.fields[form.count].key = "run";
  form.fields[form.count++].value = «query¦"true"»;
  return query ? system(find(&form, "run")) : 1; ◀
}
`,
  );
  twin(
    22,
    'a read from a client, but not from a file',
    c`void serve(int «client¦fd») {
  char name[80] = "";
  if (read(«client¦fd», name, sizeof name - 1) > 0) unlink(name); ◀
}`,
  );
  twin(
    22,
    'two dots, found by a loop',
    path(c`«¦for (const char *p = name; *p; p++) if (p[0] == '.' && p[1] == '.') return 1;»`),
  );
  twin(
    22,
    'what follows the last slash',
    path(c`const char *slash = strrchr(name, '«=¦/»'); if (slash) name = slash + 1;`),
  );
  twin(22, 'two dots', path('«¦if (strstr(name, "..") != NULL) return 1;»'));
  twin(22, 'a slash', path(c`if («name[0] == '/'¦strchr(name, '/')») return 1;`));
  twin(22, 'the base name', path('«¦name = basename((char *)name);»'));
  twin(22, 'a set of characters with both a dot and a slash', path('if (name[strspn(name, "abc.«/¦»")]) return 1;'));
  twin(
    22,
    'realpath and then a prefix',
    cgi(c`#define ROOT "/srv/files/"
static int handle(const char *name) {
  char joined[PATH_MAX], real[PATH_MAX];
  snprintf(joined, sizeof joined, ROOT "%s", name);
  if (realpath(joined, real) == NULL) return 1;
  if (strncmp(«joined¦real», ROOT, strlen(ROOT)) != 0) return 1;
  return open(real, O_RDONLY); ◀
}`),
  );
  twin(
    134,
    'a logging function with a list of arguments',
    c`--- log.c
void note(const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsyslog(LOG_INFO, format, values); ◀
  va_end(values);
}
--- main.c
void note(const char *format, ...);
int main(void) {
  char line[80], message[120];
  while (fgets(line, sizeof line, stdin)) {
    snprintf(message, sizeof message, "unknown user %s", line);
    note(«¦"%s", »message);
  }
}
`,
  );
  twin(
    89,
    "SQLite's own quoting",
    cgi(c`extern sqlite3 *db;
static int handle(const char *name) {
  char *sql = sqlite3_mprintf("DELETE FROM users WHERE name = '«%s¦%q»'", name);
  return sqlite3_exec(db, sql, NULL, NULL, NULL); ◀
}`),
  );
  sound(
    "the user's own files and programs",
    c`int main(int argc, char **argv) {
  const char *pager = getenv("PAGER");
  if (argc > 2) return execvp(argv[2], argv + 2);
  if (argc > 1) remove(argv[1]);
  return pager ? system(pager) : 0;
}`,
  );
  sound(
    'a buffer that is used again',
    c`int main(void) {
  char line[80];
  if (!fgets(line, sizeof line, stdin)) return 1;
  strcpy(line, "uptime");
  return system(line);
}`,
  );
});

describe('C++', () => {
  const { twin } = programsIn('main.cpp');

  const command = (guard: string, helpers = '') =>
    `${helpers}\nint main() {\n  std::string name;\n  std::getline(std::cin, name);\n  «¦${guard}»\n  const std::string line = "du -s " + name;\n  return std::system(line.c_str()); ◀\n}\n`;

  twin(78, 'find_first_not_of', command('if (name.find_first_not_of("abc012") != std::string::npos) return 1;'));
  twin(
    78,
    'all_of',
    command(
      `if (!std::all_of(name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) || c == '-'; })) return 1;`,
    ),
  );
  twin(
    78,
    'any_of',
    command(`if (std::any_of(name.begin(), name.end(), [](unsigned char c) { return !std::isalnum(c); })) return 1;`),
  );
  twin(
    78,
    'a range loop',
    command(`for (char c : name) if (!std::isalnum(static_cast<unsigned char>(c)) && c != '.') return 1;`),
  );
  twin(
    78,
    'regex_match',
    command('static const std::regex plain("[a-z]+"); if (!std::regex_match(name, plain)) return 1;'),
  );
  twin(
    78,
    'a set',
    command('if (!kKnown.count(name)) return 1;', 'const std::set<std::string> kKnown{"logs", "mail"};'),
  );
  twin(
    78,
    'find in a set',
    command(
      'if (kKnown.find(name) == kKnown.end()) return 1;',
      'const std::unordered_set<std::string> kKnown = {"logs"};',
    ),
  );
  twin(
    78,
    'find in a list',
    command(
      'if (std::find(kKnown.begin(), kKnown.end(), name) == kKnown.end()) return 1;',
      'const std::vector<std::string> kKnown = {"logs"};',
    ),
  );
  twin(
    78,
    'quoting for the shell',
    command(
      'name = quoted(name);',
      c`std::string quoted(const std::string& text) {
  std::string result = "'";
  for (char c : text) {
    if (c == '\'') result += "'\\''";
    else result += c;
  }
  return result + "'";
}`,
    ),
  );
  twin(
    78,
    'a stream, an interface and methods in another file',
    c`--- include/tools/archiver.h
#pragma once
namespace tools {
class Runner {
 public:
  virtual ~Runner() = default;
  virtual int run(const std::string& line) = 0;
};
class Archiver {
 public:
  explicit Archiver(std::unique_ptr<Runner> runner);
  void setLabel(std::string label) { label_ = std::move(label); }
  int pack(int level) const;
 private:
  std::unique_ptr<Runner> runner_;
  std::string label_;
};
}
--- src/archiver.cpp
#include "tools/archiver.h"
namespace tools {
Archiver::Archiver(std::unique_ptr<Runner> runner) : runner_(std::move(runner)) {}
int Archiver::pack(int level) const {
  std::ostringstream line;
  line << "zip -" << level << " " << «label_¦label_.size()» << ".zip";
  return runner_->run(line.str());
}
}
--- src/main.cpp
#include <tools/archiver.h>
using namespace tools;
struct Shell : Runner {
  int run(const std::string& line) override { return ::system(line.c_str()); } ◀
};
int main(int argc, char* argv[]) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  Archiver archiver(std::make_unique<Shell>());
  archiver.setLabel(arguments.at(0));
  return archiver.pack(9);
}
`,
  );
  twin(
    22,
    'a path from a request',
    c`namespace fs = std::filesystem;
void routes(httplib::Server& server, const fs::path& root) {
  server.Get("/file", [&](const httplib::Request& request, httplib::Response& response) {
    const fs::path wanted = fs::weakly_canonical(root / request.get_param_value("name"));
    «¦if (wanted.string().rfind(root.string(), 0) != 0) return;»
    std::ifstream file(wanted); ◀
  });
}`,
  );
  twin(
    22,
    'a request that is parsed into a struct',
    c`struct Request { std::string method, target; };
static Request parse(const std::string& raw) {
  Request request;
  std::istringstream in(raw);
  in >> request.method >> request.target;
  return request;
}
void serve(int fd) {
  char buffer[512];
  const ssize_t n = ::recv(fd, buffer, sizeof buffer, 0);
  if (n <= 0) return;
  const Request request = parse(std::string(buffer, n));
  if («request.method¦request.target».find("..") != std::string::npos) return;
  std::ifstream file("/srv" + request.target, std::ios::binary); ◀
}`,
  );
  twin(
    22,
    'a map of parameters, and the file name alone',
    c`std::map<std::string, std::string> parse(const std::string& query) {
  std::map<std::string, std::string> values;
  std::stringstream in(query);
  for (std::string pair; std::getline(in, pair, '&');) {
    const auto at = pair.find('=');
    values[pair.substr(0, at)] = pair.substr(at + 1);
  }
  return values;
}
int main() {
  const char* query = std::getenv("QUERY_STRING");
  const auto values = parse(query ? query : "");
  const auto found = values.find("file");
  if (found == values.end()) return 1;
  std::filesystem::remove(std::filesystem::path("/srv") / std::filesystem::path(found->second)«¦.filename()»); ◀
}`,
  );
});
