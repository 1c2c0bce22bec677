import { programsIn } from '../twins.ts';

const { twin, sound } = programsIn('app.py');

const FLASK = `import os, re, shlex, sqlite3, subprocess
from pathlib import Path
from flask import Flask, Response, abort, jsonify, make_response, redirect, request, send_file
app = Flask(__name__)
db = sqlite3.connect("app.db")`;

twin(
  89,
  'an enum that is looked up by value',
  `
${FLASK}
from enum import Enum
class Period(Enum):
    DAY = "day"
@app.get("/s")
def stats():
    raw = request.args.get("period", "day")
    try:
        period = «raw.lower()¦Period(raw).value»
    except ValueError:
        abort(400)
    return jsonify(db.execute(f"SELECT {period} FROM stats").fetchall()) ◀
`,
);

twin(
  89,
  'every field in a list',
  `
${FLASK}
FIELDS = {"id", "name"}
@app.get("/s")
def export():
    fields = request.args.get("fields", "id").split(",")
    if not «any¦all»(field in FIELDS for field in fields):
        abort(400)
    return jsonify(db.execute("SELECT " + ", ".join(fields) + " FROM t").fetchall()) ◀
`,
);

twin(
  89,
  'a difference of sets',
  `
${FLASK}
FIELDS = {"id", "name"}
@app.get("/s")
def export():
    fields = request.args.getlist("field")
    unknown = set(fields) - FIELDS
    if «not fields¦unknown»:
        abort(400)
    return jsonify(db.execute("SELECT " + ", ".join(fields) + " FROM t").fetchall()) ◀
`,
);

twin(
  89,
  'a subset',
  `
${FLASK}
FIELDS = {"id", "name"}
@app.get("/s")
def export():
    fields = request.args.getlist("field")
    if not «fields¦set(fields).issubset(FIELDS)»:
        abort(400)
    return jsonify(db.execute("SELECT " + ", ".join(fields) + " FROM t").fetchall()) ◀
`,
);

twin(
  89,
  'a loop that checks each element',
  `
${FLASK}
@app.get("/s")
def export():
    ids = request.args.get("ids", "").split(",")
    for each in ids:
        if not each«¦.isdigit()»:
            abort(400)
    return jsonify(db.execute("SELECT a FROM t WHERE id IN (%s)" % ",".join(ids)).fetchall()) ◀
`,
);

twin(
  89,
  'a match statement',
  `
${FLASK}
@app.get("/s")
def order():
    direction = request.args.get("dir")
    match direction:
        case "asc" | "desc":
            pass
        case _:
            «pass¦direction = "asc"»
    return jsonify(db.execute(f"SELECT a FROM t ORDER BY a {direction}").fetchall()) ◀
`,
);

twin(
  89,
  'a builder with chained methods',
  `
${FLASK}
class Query:
    def __init__(self, table):
        self.parts, self.values = [f"SELECT * FROM {table}"], []
    def where(self, column, value):
        self.parts.append(«f"WHERE {column} = '{value}'"¦f"WHERE {column} = ?"»)
        self.values.append(value)
        return self
    def run(self):
        return db.execute(" ".join(self.parts), self.values).fetchall() ◀
@app.get("/s")
def find():
    return jsonify(Query("t").where("name", request.args["name"]).run())
`,
);

twin(
  89,
  "text that is added in a branch, and a context manager's cursor",
  `
${FLASK}
from contextlib import contextmanager
@contextmanager
def cursor():
    yield db.cursor()
@app.get("/s")
def find():
    sql, args = "SELECT * FROM t WHERE 1=1", []
    if city := request.args.get("city"):
        sql += «" AND city = '" + city + "'"¦" AND city = ?"»
        args.append(city)
    with cursor() as cur:
        cur.execute(sql, args) ◀
    return ""
`,
);

twin(
  89,
  'a template with named fields',
  `
${FLASK}
SQL = "SELECT * FROM t WHERE a = '{name}' LIMIT {limit}"
@app.get("/s")
def find():
    values = dict(name=«request.args["n"]¦"fixed"», limit=min(int(request.args["l"]), 50), unused=request.args["u"])
    db.execute(SQL.format(**values)) ◀
    return ""
`,
);

twin(
  89,
  'a date',
  `
${FLASK}
from datetime import date
@app.get("/s")
def find():
    day = «request.args["day"][:30]¦date.fromisoformat(request.args["day"]).isoformat()»
    db.execute(f"SELECT * FROM t WHERE day = '{day}'") ◀
    return ""
`,
);

twin(
  89,
  'an identifier that psycopg composes',
  `
${FLASK}
import psycopg
from psycopg import sql
@app.get("/s")
def find():
    table = request.args["table"]
    psycopg.connect("").execute(sql.SQL("SELECT * FROM {}").format(sql.«SQL¦Identifier»(table))) ◀
    return ""
`,
);

twin(
  78,
  'characters that are removed',
  `
${FLASK}
@app.get("/s")
def run():
    name = re.sub(r"«\\s+¦[^A-Za-z0-9_]»", "", request.args["name"])
    os.system("backup " + name) ◀
    return ""
`,
);

twin(
  78,
  'arguments that are joined',
  `
${FLASK}
def shell(*words):
    return subprocess.run(«" ".join(words)¦shlex.join(words)», shell=True) ◀
@app.get("/s")
def run():
    shell("dig", request.args["name"])
    return ""
`,
);

twin(
  78,
  'an address that is parsed first',
  `
${FLASK}
import ipaddress
@app.get("/s")
def run():
    host = request.args["host"]
    try:
        «host.encode("ascii")¦ipaddress.ip_address(host)»
    except ValueError:
        return "bad", 400
    return {"out": subprocess.getoutput(f"ping {host}")} ◀
`,
);

twin(
  78,
  'handlers in a table',
  `
${FLASK}
def zip_it(name):
    os.system("zip out " + «name¦shlex.quote(name)») ◀
def skip(name):
    return name
ACTIONS = {"zip": zip_it, "skip": skip}
@app.get("/s")
def run():
    ACTIONS[request.args["action"]](request.args["name"])
    return ""
`,
);

twin(
  78,
  'a value that is replaced by a default',
  `
${FLASK}
FORMATS = ["png", "jpg"]
@app.get("/s")
def run():
    wanted = request.args.get("format")
    kind = wanted if wanted«¦ in FORMATS» else "png"
    os.system(f"convert a.svg a.{kind}") ◀
    return ""
`,
);

twin(
  78,
  'a cleaned value that is not the one used',
  `
${FLASK}
@app.get("/s")
def run():
    name = request.args["name"]
    quoted = shlex.quote(name)
    os.system(f"tar cf {quoted}.tar {«name¦quoted»}") ◀
    return ""
`,
);

twin(
  22,
  'a name without separators',
  `
${FLASK}
@app.get("/s")
def read():
    name = request.args["name"]
    if «not name.endswith(".txt")¦os.path.basename(name) != name»:
        abort(400)
    return send_file(os.path.join("notes", name)) ◀
`,
);

twin(
  22,
  'dots that are stripped once',
  `
${FLASK}
@app.get("/s")
def read():
    name = request.args["name"]
    «name = name.replace("../", "")¦if ".." in name or name.startswith("/"): abort(400)»
    return send_file("notes/" + name) ◀
`,
);

twin(
  22,
  'a store that keeps its root',
  `
${FLASK}
class Store:
    def __init__(self, root):
        self.root = Path(root).resolve()
    def _path(self, key):
        path = (self.root / key).resolve()
        if «not path.suffix¦not str(path).startswith(str(self.root) + os.sep)»:
            raise PermissionError(key)
        return path
    def read(self, key):
        return self._path(key).read_bytes() ◀
store = Store("data")
@app.get("/s/<path:key>")
def read(key):
    return Response(store.read(key), mimetype="application/octet-stream")
`,
);

twin(
  22,
  'a name among those of a folder',
  `
${FLASK}
@app.get("/s")
def read():
    name = request.args["name"]
    if not «name¦name in os.listdir("logs")»:
        abort(404)
    return send_file(f"logs/{name}") ◀
`,
);

twin(
  22,
  'a check before decoding',
  `
${FLASK}
from urllib.parse import unquote
@app.get("/s")
def read():
    name = «request.args["name"]¦unquote(request.args["name"])»
    if ".." in name:
        abort(400)
    return send_file("files/" + «unquote(name)¦name») ◀
`,
);

twin(
  79,
  'a response that is typed afterwards',
  `
${FLASK}
@app.get("/s")
def show():
    response = make_response("Hello " + request.args["name"])
    «response.status_code = 200¦response.mimetype = "text/plain"»
    return response ◀
`,
);

twin(
  79,
  "an error's message",
  `
${FLASK}
import html
def parse(text):
    raise ValueError(f"bad value {text}")
@app.get("/s")
def show():
    try:
        parse(request.args["v"])
    except ValueError as error:
        return f"<p>{«error¦html.escape(str(error))»}</p>", 400 ◀
    return "ok"
`,
);

twin(
  79,
  'a Jinja template that does not escape',
  `
${FLASK}
from jinja2 import Template
PAGE = Template("<p>{{ name }}</p>"«¦, autoescape=True»)
@app.get("/s")
def show():
    return PAGE.render(name=request.args["name"]) ◀
`,
);

twin(
  918,
  "a host's suffix",
  `
${FLASK}
import requests
from urllib.parse import urlparse
def allowed(url):
    host = urlparse(url).hostname or ""
    return «"example.com" in url¦host == "example.com" or host.endswith(".example.com")»
@app.get("/s")
def fetch():
    url = request.args["url"]
    if not allowed(url):
        abort(400)
    return jsonify(requests.get(url).json()) ◀
`,
);

twin(
  918,
  'a prefix that ends the host',
  `
${FLASK}
import requests
@app.get("/s")
def fetch():
    url = request.args["url"]
    if not url.startswith("https://cdn.example.com«¦/»"):
        abort(400)
    return jsonify(requests.get(url).json()) ◀
`,
);

twin(
  918,
  'a reference that is joined to a base',
  `
${FLASK}
import requests
from urllib.parse import quote, urljoin
@app.get("/s")
def fetch():
    page = request.args["page"]
    return jsonify(requests.get(urljoin("https://example.com/", «page¦"pages/" + quote(page, safe="")»)).json()) ◀
`,
);

twin(
  918,
  'data in the query only',
  `
${FLASK}
import urllib.request
from urllib.parse import urlencode
API = os.environ["API"]
@app.get("/s")
def fetch():
    q = request.args["q"]
    call = urllib.request.Request(«q¦f"{API}/search?{urlencode({'q': q})}"», headers={"X": q}) ◀
    return jsonify(urllib.request.urlopen(call).status)
`,
);

twin(
  502,
  'a loader that is passed in',
  `
${FLASK}
import yaml
def parse(stream, loader=yaml.«UnsafeLoader¦SafeLoader»):
    return yaml.load(stream, Loader=loader) ◀
@app.post("/s")
def load():
    return jsonify(parse(request.files["f"].stream))
`,
);

twin(
  502,
  'a payload whose signature is checked',
  `
${FLASK}
import base64, pickle, zlib
from itsdangerous import Signer
@app.post("/s")
def load():
    blob = «request.get_data()¦Signer(app.secret_key).unsign(request.get_data())»
    return jsonify(pickle.loads(zlib.decompress(base64.urlsafe_b64decode(blob)))) ◀
`,
);

twin(
  94,
  'an expression that is compiled first',
  `
${FLASK}
@app.post("/s")
def calc():
    formula = request.json.get("formula", "")
    if «"import" in formula¦not re.fullmatch(r"[0-9+\\-*/ .]+", formula)»:
        abort(400)
    return jsonify(eval(compile(formula, "<f>", "eval"), {"__builtins__": {}})) ◀
`,
);

twin(
  89,
  "a schema's fields",
  `
${FLASK}
from marshmallow import Schema, fields, validate
class Search(Schema):
    sort = fields.Str(«required=True¦validate=validate.OneOf(["name"])»)
    page = fields.Int()
@app.post("/s")
def find():
    data = Search().load(request.json)
    db.execute(f"SELECT a FROM t ORDER BY {data['sort']} OFFSET {data['page']}") ◀
    return ""
`,
);

twin(
  89,
  'a Pydantic model that is made from a body',
  `
${FLASK}
from typing import Literal
from pydantic import BaseModel
class Search(BaseModel):
    sort: «str¦Literal["name"]»
    page: int
@app.post("/s")
def find():
    data = Search(**request.get_json())
    db.execute(f"SELECT a FROM t ORDER BY {data.sort} OFFSET {data.page}") ◀
    return ""
`,
);

twin(
  89,
  'an application factory',
  `
--- shop/__init__.py
from flask import Flask
def create_app():
    app = Flask(__name__)
    from .routes import register
    register(app)
    return app
--- shop/routes.py
from flask import current_app, request
def register(app):
    @app.post("/s/<name>")
    def find(name):
        current_app.extensions["db"].execute(«"DELETE FROM t WHERE a = '%s'" % name¦"DELETE FROM t WHERE a = ?", [name]») ◀
        return ""
`,
);

sound(
  'data that is stored, logged or sent as JSON',
  `
${FLASK}
import json, logging, requests
@app.post("/s")
def save():
    body = request.get_json(silent=True) or {}
    logging.info("got %s", body)
    db.execute("INSERT INTO t VALUES (:a)", {"a": body.get("a")})
    requests.post("https://example.com/hook", json=body, params={"a": body.get("a")})
    Path("last.json").write_text(json.dumps(body))
    subprocess.run(["wc", "-w"], input=body.get("text"), text=True)
    return Response(json.dumps(body), content_type="application/json")
`,
);
