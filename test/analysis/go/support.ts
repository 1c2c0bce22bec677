import { programsIn } from '../twins.ts';

const IMPORTS =
  `bufio bytes context crypto/aes crypto/cipher crypto/des crypto/md5 crypto/sha256 crypto/tls database/sql
  encoding/json errors fmt html html/template io log math/rand net net/http net/url os os/exec path/filepath regexp slices
  strconv strings sync time archive/zip github.com/gin-gonic/gin github.com/labstack/echo/v4 github.com/go-chi/chi/v5
  github.com/gorilla/mux gorm.io/gorm github.com/jackc/pgx/v5/pgxpool github.com/go-ldap/ldap/v3`
    .split(/\s+/)
    .map((path) => `"${path}"`)
    .join('; ');

const programs = programsIn('main.go');

/** `IMPORTS` stands for the usual libraries. The module is `example.com/app`. */
const asProject = (source: string) =>
  `${source.replaceAll('IMPORTS', `import (${IMPORTS})`)}\n--- go.mod\nmodule example.com/app\n`;

export const twin = (cwe: number, name: string, source: string) => programs.twin(cwe, name, asProject(source));
export const sound = (name: string, source: string) => programs.sound(name, asProject(source));

export const inMain = (code: string) => `package main\nIMPORTS\nvar db *sql.DB\nvar orm *gorm.DB\n${code}\n`;

/** A handler whose variable `input` is untrusted. */
export const inHandler = (body: string, rest = '') =>
  inMain(
    `func handle(w http.ResponseWriter, r *http.Request) {\ninput := r.URL.Query().Get("input")\n${body}\n}\n${rest}`,
  );

export const inGin = (body: string, rest = '') => inMain(`func handle(c *gin.Context) {\n${body}\n}\n${rest}`);

export const query = (value: string) => `db.Query("SELECT * FROM items ORDER BY " + ${value}) ◀`;
