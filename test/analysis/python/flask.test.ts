import { programsIn } from '../twins.ts';

const { twin, sound } = programsIn('app.py');

const FLASK = `import os, re, shlex, sqlite3, subprocess
from pathlib import Path
from flask import Flask, Response, abort, g, jsonify, make_response, redirect, request, send_file, url_for
app = Flask(__name__)`;

twin(
  89,
  'a connection kept on g',
  `
${FLASK}
def get_db():
    if "db" not in g:
        g.db = sqlite3.connect("app.db")
    return g.db
@app.get("/books")
def books():
    author = request.args.get("author", "")
    rows = get_db().execute(«f"SELECT * FROM books WHERE author = '{author}'"¦"SELECT * FROM books WHERE author = ?", (author,)»).fetchall() ◀
    return jsonify([dict(row) for row in rows])
`,
);

twin(
  89,
  'clauses gathered in a list, in a repository behind a blueprint',
  `
--- shop/views.py
from flask import Blueprint, request
from .repo import Products
bp = Blueprint("shop", __name__)
products = Products()
@bp.route("/products")
def search():
    filters = {"brand": request.args.get("brand"), "limit": request.args.get("limit", 20, type=int)}
    return {"items": products.search(**filters)}
--- shop/repo.py
from contextlib import closing
import psycopg2
class Products:
    def search(self, brand=None, limit=10):
        clauses, params = ["active"], []
        if brand:
            clauses.append(«"brand = '%s'" % brand¦"brand = %s"»)
            «pass¦params.append(brand)»
        sql = "SELECT * FROM products WHERE " + " AND ".join(clauses) + f" LIMIT {limit}"
        with closing(psycopg2.connect("")) as conn, conn.cursor() as cur:
            cur.execute(sql, params) ◀
            return cur.fetchall()
`,
);

twin(
  89,
  'a sort column from a table with a default',
  `
${FLASK}
from sqlalchemy import text
from flask_sqlalchemy import SQLAlchemy
db = SQLAlchemy(app)
COLUMNS = {"new": "created_at", "name": "name"}
@app.get("/items")
def items():
    sort = request.args.get("sort", "new")
    column = COLUMNS.get(sort, «sort¦"name"»)
    direction = "DESC" if request.args.get("dir") == "desc" else "ASC"
    return jsonify(db.session.execute(text(f"SELECT * FROM items ORDER BY {column} {direction}")).all()) ◀
`,
);

twin(
  89,
  'a route converter',
  `
${FLASK}
@app.get("/orders/<«¦int:»order_id>")
def order(order_id):
    with sqlite3.connect("a.db") as conn:
        return jsonify(conn.execute(f"SELECT * FROM orders WHERE id = {order_id}").fetchall()) ◀
`,
);

twin(
  89,
  'a list of ids',
  `
${FLASK}
@app.post("/archive")
def archive():
    ids = request.get_json()["ids"]
    marks = ", ".join(«str(i) for i in ids¦"?" * len(ids)»)
    with sqlite3.connect("a.db") as conn:
        conn.execute(f"UPDATE notes SET archived = 1 WHERE id IN ({marks})", ids) ◀
    return "", 204
`,
);

twin(
  89,
  'the keys of a body as column names',
  `
${FLASK}
EDITABLE = {"title", "body"}
@app.patch("/note")
def edit():
    changes = {k: v for k, v in request.get_json().items()«¦ if k in EDITABLE»}
    assignments = ", ".join(f"{column} = ?" for column in changes)
    with sqlite3.connect("a.db") as conn:
        conn.execute(f"UPDATE notes SET {assignments}", list(changes.values())) ◀
    return "", 204
`,
);

twin(
  89,
  'a dataclass that carries the value',
  `
${FLASK}
from dataclasses import dataclass
@dataclass
class Report:
    table: str
    owner: str
    def run(self, conn):
        return conn.execute("SELECT * FROM " + self.«owner¦table» + " WHERE owner = ?", (self.owner,)) ◀
@app.get("/report")
def report():
    Report(table="sales", owner=request.args["owner"]).run(sqlite3.connect("a.db"))
    return ""
`,
);

twin(
  78,
  'a quoted shell argument',
  `
${FLASK}
@app.post("/ping")
def ping():
    host = request.form["host"]
    return {"out": subprocess.check_output("ping -c 1 " + «host¦shlex.quote(host)», shell=True, text=True)} ◀
`,
);

twin(
  78,
  'an unanchored pattern',
  `
${FLASK}
BRANCH = re.compile(r"[A-Za-z0-9_]+")
def checked(name):
    if not BRANCH.«match¦fullmatch»(name):
        raise ValueError(name)
    return name
@app.post("/log")
def log():
    os.system(f"git log {checked(request.json['branch'])}") ◀
    return "ok"
`,
);

twin(
  78,
  'a script given to sh -c',
  `
${FLASK}
@app.post("/grep")
def grep():
    word = request.form["word"]
    subprocess.run(«["sh", "-c", f"grep {word} log"]¦["grep", "-e", word, "log"]») ◀
    return "ok"
`,
);

twin(
  78,
  'a check whose branch does not return',
  `
${FLASK}
@app.post("/restart")
def restart():
    name = request.form["service"]
    if name not in ("web", "worker"):
        «app.logger.warning("unknown service")¦return "unknown", 400»
    os.popen("systemctl restart %s" % name) ◀
    return "ok"
`,
);

twin(
  22,
  'resolve, then test the prefix',
  `
${FLASK}
BASE = Path("/srv/docs").resolve()
@app.get("/docs/<path:name>")
def doc(name):
    target = (BASE / name)«¦.resolve()»
    if not target.is_relative_to(BASE):
        abort(404)
    return send_file(target) ◀
`,
);

twin(
  22,
  'realpath and commonpath',
  `
${FLASK}
ROOT = os.path.realpath("uploads")
def locate(name):
    path = os.path.realpath(os.path.join(ROOT, name))
    if «not os.path.exists(path)¦os.path.commonpath([ROOT, path]) != ROOT»:
        abort(404)
    return path
@app.delete("/file")
def delete():
    os.remove(locate(request.args["name"])) ◀
    return "", 204
`,
);

twin(
  22,
  'realpath and startswith',
  `
${FLASK}
ROOT = "/srv/files"
@app.get("/file")
def read():
    path = «os.path.join(ROOT, request.args["name"])¦os.path.realpath(os.path.join(ROOT, request.args["name"]))»
    if not path.startswith(ROOT + os.sep):
        abort(403)
    with open(path) as file: ◀
        return Response(file.read(), mimetype="text/plain")
`,
);

twin(
  22,
  'the base among the parents',
  `
${FLASK}
BASE = Path(__file__).parent / "pages"
@app.get("/page")
def page():
    target = (BASE / request.args["name"]).resolve()
    if «not target.is_file()¦BASE not in target.parents»:
        abort(404)
    return {"text": target.read_text()} ◀
`,
);

twin(
  22,
  'relative_to in a try',
  `
${FLASK}
BASE = Path("pages").resolve()
@app.get("/page")
def page():
    target = BASE.joinpath(request.args["name"]).resolve()
    try:
        target.«stat()¦relative_to(BASE)»
    except ValueError:
        abort(404)
    with target.open() as file: ◀
        return {"text": file.read()}
`,
);

twin(
  22,
  "an upload's name",
  `
${FLASK}
from werkzeug.utils import secure_filename
@app.post("/upload")
def upload():
    file = request.files["file"]
    file.save(os.path.join("uploads", «file.filename¦secure_filename(file.filename)»)) ◀
    return "ok"
`,
);

twin(
  22,
  'only the last part of a path',
  `
${FLASK}
@app.get("/get")
def get():
    name = «request.args["name"]¦Path(request.args["name"]).name»
    return send_file(Path("exports") / name) ◀
`,
);

twin(
  22,
  'send_from_directory',
  `
${FLASK}
from flask import send_from_directory
@app.get("/static/<path:name>")
def asset(name):
    return «send_file(f"assets/{name}")¦send_from_directory("assets", name)» ◀
`,
);

twin(
  79,
  'a returned page',
  `
${FLASK}
from markupsafe import escape
def card(title):
    return "<h1>{}</h1>".format(«title¦escape(title)»)
@app.get("/hello")
def hello():
    return card(request.args.get("name", "")), 200 ◀
`,
);

twin(
  79,
  'a response whose type is set',
  `
${FLASK}
@app.get("/echo")
def echo():
    return Response(request.args["q"], mimetype="text/«html¦plain»") ◀
`,
);

twin(
  1336,
  'a template made of the request',
  `
${FLASK}
from flask import render_template_string
@app.get("/hi")
def hi():
    name = request.args.get("name", "")
    return render_template_string(«f"<p>{name}</p>"¦"<p>{{ name }}</p>", name=name») ◀
`,
);

twin(
  601,
  'a next address',
  `
${FLASK}
from urllib.parse import urlparse, urljoin
def is_safe(target):
    here, there = urlparse(request.host_url), urlparse(urljoin(request.host_url, target))
    return there.scheme in ("http", "https")«¦ and here.netloc == there.netloc»
@app.get("/login")
def login():
    target = request.args.get("next", "/")
    if not is_safe(target):
        target = url_for("home")
    return redirect(target) ◀
`,
);

twin(
  601,
  'a local path',
  `
${FLASK}
@app.get("/back")
def back():
    to = request.args.get("to", "/")
    if not to.startswith("/")«¦ or to.startswith(("//", "/\\\\"))»:
        to = "/"
    return redirect(to) ◀
`,
);

twin(
  601,
  'an address without a host',
  `
${FLASK}
from urllib.parse import urlsplit
@app.get("/back")
def back():
    to = request.args.get("next")
    if not to«¦ or urlsplit(to).netloc != ""»:
        to = url_for("home")
    return redirect(to) ◀
`,
);

twin(
  918,
  'a list of hosts',
  `
${FLASK}
import requests
from urllib.parse import urlparse
HOSTS = frozenset({"img.example.com"})
class Fetcher:
    def __init__(self):
        self.session = requests.Session()
    def fetch(self, url):
        return self.session.get(url, timeout=5).content ◀
@app.get("/thumb")
def thumb():
    url = request.args["url"]
    parts = urlparse(url)
    if parts.scheme != "https"«¦ or parts.hostname not in HOSTS»:
        abort(400)
    return Response(Fetcher().fetch(url), mimetype="image/png")
`,
);

twin(
  918,
  'a fixed host',
  `
${FLASK}
from urllib.request import urlopen
@app.get("/weather")
def weather():
    city = request.args["city"]
    with urlopen(«f"https://{city}.example.com/now"¦f"https://api.example.com/now/{city}"») as reply: ◀
        return {"text": reply.read().decode()}
`,
);

twin(
  502,
  'a pickled cookie',
  `
${FLASK}
import base64, json, pickle
@app.get("/cart")
def cart():
    raw = base64.b64decode(request.cookies.get("cart", ""))
    return jsonify(«pickle¦json».loads(raw)) ◀
`,
);

twin(
  94,
  'a literal',
  `
${FLASK}
import ast
@app.post("/calc")
def calc():
    return jsonify(«eval¦ast.literal_eval»(request.form["value"])) ◀
`,
);

twin(
  611,
  'a parser that resolves entities',
  `
${FLASK}
from lxml import etree
PARSER = etree.XMLParser(resolve_entities=«True¦False»)
@app.post("/import")
def load():
    return {"tag": etree.fromstring(request.data, PARSER).tag} ◀
`,
);

twin(
  943,
  'an object in a Mongo filter',
  `
${FLASK}
from pymongo import MongoClient
users = MongoClient().shop.users
@app.post("/login")
def login():
    body = request.get_json()
    return {"ok": users.find_one({"name": «body["name"]¦str(body["name"])»}) is not None} ◀
`,
);

twin(
  90,
  'an LDAP filter',
  `
${FLASK}
import ldap3
from ldap3.utils.conv import escape_filter_chars
@app.get("/who")
def who():
    connection = ldap3.Connection("directory")
    connection.search("dc=example", f"(uid={«request.args['u']¦escape_filter_chars(request.args['u'])»})") ◀
    return "ok"
`,
);

twin(
  643,
  'an XPath variable',
  `
${FLASK}
from lxml import etree
@app.get("/who")
def who():
    name = request.args["name"]
    return {"n": len(etree.parse("users.xml").xpath(«f"//user[@name='{name}']"¦"//user[@name=$name]", name=name»))} ◀
`,
);

twin(
  89,
  'a decorator that passes a header on',
  `
${FLASK}
from functools import wraps
def with_tenant(view):
    @wraps(view)
    def wrapper(*args, **kwargs):
        return view(*args, tenant=«request.headers["X-Tenant"]¦int(request.headers["X-Tenant"])», **kwargs)
    return wrapper
@app.get("/rows")
@with_tenant
def rows(tenant):
    return jsonify(sqlite3.connect("a").execute(f"SELECT * FROM t_{tenant}").fetchall()) ◀
`,
);

sound(
  'ordinary use of a session, an ORM and templates',
  `
${FLASK}
from flask import render_template, session
from sqlalchemy import select
from models import User, db
@app.post("/login")
def login():
    name = request.form["name"]
    session["name"] = name
    user = db.session.execute(select(User).where(User.name == name)).scalar()
    if user is None:
        return render_template("login.html", name=name), 401
    return redirect(url_for("home", name=name))
@app.get("/find/<word>")
def find(word):
    return {"at": "some text".find(word), "word": word}
`,
);
