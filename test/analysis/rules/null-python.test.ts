import { programsIn } from '../twins.ts';

const { twin, sound } = programsIn('app.py');

twin(
  476,
  'a match',
  `
import re
CODE = re.compile(r"(\\d+)-(\\w+)")
def number(text):
    match = CODE.match(text)
    «pass¦if match is None: raise ValueError(text)»
    return match.group(1) ◀
`,
);

twin(
  476,
  'a dictionary in another file',
  `
from plans import PLANS
def price(name):
    plan = PLANS.get(name«¦, PLANS["free"]»)
    return plan["price"] ◀
--- plans.py
PLANS = {"free": {"price": 0}}
`,
);

twin(
  476,
  'a search that runs off its end',
  `
from flask import abort
def find(items, sku):
    for item in items:
        if item.sku == sku:
            return item
def price(items, sku):
    item = find(items, sku)
    if item is None:
        «print("missing")¦abort(404)»
    return item.price ◀
`,
);

twin(
  476,
  'a query parameter',
  `
from flask import request
def term():
    return request.args.get("q"«¦, ""»).strip() ◀
`,
);

twin(
  476,
  "a session's lookup",
  `
from fastapi import HTTPException
from models import Hero
def rename(session, key, name):
    hero = session.get(Hero, key)
    «pass¦if not hero: raise HTTPException(404)»
    hero.name = name ◀
`,
);

twin(
  476,
  'a row that is unpacked',
  `
def login(conn, name):
    row = conn.execute("SELECT id, hash FROM users WHERE name = ?", (name,)).fetchone()
    user_id, digest = row«¦ or (0, "")» ◀
    return user_id, digest
`,
);

twin(
  476,
  'next with a default',
  `
def first(items, kind):
    «item = next((i for i in items if i.kind == kind), None)¦item = next(i for i in items if i.kind == kind)»
    return item.name ◀
`,
);

twin(
  476,
  'an optional parameter',
  `
def search(q: str | None = None):
    return q.lower()«¦ if q else ""» ◀
`,
);

twin(
  476,
  'a loop that may find nothing',
  `
def owner(users, name):
    found = None
    for user in users:
        if user.name == name:
            found = user
            break
    «pass¦assert found is not None»
    return found.id ◀
`,
);

twin(
  476,
  'an environment variable',
  `
import os
def port():
    return int(os.environ.get("PORT"«¦, "80"»)) ◀
`,
);

twin(
  476,
  'a walrus',
  `
import re
def year(text):
    if (found := re.search(r"\\d{4}", text)) is «None¦not None»:
        return found[0] ◀
    return ""
`,
);

sound(
  'doubts that other tests settle',
  `
import re
TABLE = {"a": [1]}
def known(key):
    if key in TABLE:
        return TABLE.get(key)[0]
    return 0
def load(key):
    if key == "":
        return None, "empty"
    return TABLE, None
def paired(key):
    table, error = load(key)
    if error:
        return error
    return table.keys()
def forgiving(text):
    try:
        return re.match("a+", text).group()
    except AttributeError:
        return ""
def existing(Order, user):
    orders = Order.objects.filter(user=user)
    return orders.first().total if orders.exists() else 0
def counted(conn):
    return conn.execute("SELECT count(*) FROM t WHERE a").fetchone()[0]
def filled(items=None):
    items = items or []
    return items.copy()
def fetched(client, url):
    return client.get(url).json()
def strict(key, quiet=False):
    if key in TABLE:
        return TABLE[key]
    if quiet:
        return None
    raise KeyError(key)
def used(key):
    return strict(key)[0]
`,
);

twin(
  476,
  'a repository that turns an error into None',
  `
class Users:
    def __init__(self):
        self._rows = {}
    def by_email(self, email):
        try:
            return self._rows[email]
        except KeyError:
            return None
class Service:
    def __init__(self, users: Users):
        self.users = users
    def name(self, email):
        user = self.users.by_email(email)
        return user.name«¦ if user is not None else ""» ◀
`,
);

twin(
  476,
  'a dictionary in a field',
  `
class Cache:
    def __init__(self):
        self._items: dict[str, list] = {}
    def lookup(self, key):
        return self._items.get(key)
cache = Cache()
def size(key):
    return len(cache.lookup(key)«¦ or []») ◀
`,
);

twin(
  476,
  'a declared result',
  `
from typing import Optional
from fastapi import Depends, FastAPI, HTTPException
def find(db, key) -> Optional["Item"]:
    return db.lookup(key)
@FastAPI().get("/items/{key}")
def read(key: int, db=Depends(object)):
    item = find(db, key)
    if item is None:
        «print(key)¦raise HTTPException(404)»
    return item.name ◀
`,
);

twin(
  476,
  'a header that is optional',
  `
from fastapi import FastAPI, Header
@FastAPI().get("/me")
def me(authorization: str | None = Header(default=None)):
    return (authorization«¦ or ""»).split(" ") ◀
`,
);

twin(
  476,
  'a key of a JSON body',
  `
from flask import request
def email():
    body = request.get_json()
    return body.get("email"«¦, ""»).lower() ◀
`,
);

twin(
  476,
  'a body that may not parse',
  `
from flask import request
def email():
    body = request.get_json(silent=True)«¦ or {}»
    return body["email"] ◀
`,
);

twin(
  476,
  'a test in the wrong order',
  `
def find(key):
    return {"on": True} if key.isdigit() else None
def active(key):
    row = find(key)
    return «row["on"] and row is not None¦row is not None and row["on"]» ◀
`,
);

twin(
  476,
  'arithmetic',
  `
def rate(code):
    if code == "EUR":
        return 1.1
    return None
def convert(amount, code):
    return amount * (rate(code)«¦ or 1») ◀
`,
);

twin(
  476,
  'an optional field of a model',
  `
from pydantic import BaseModel
class Signup(BaseModel):
    nickname: str | None = None
def greet(body: Signup):
    return body.nickname.title()«¦ if body.nickname else ""» ◀
`,
);

twin(
  476,
  'a handler that answers every failure with a constant',
  `
import logging, re
def version(text):
    try:
        return re.search("v(.+)", text).group(1) ◀
    except Exception:
        «logging.exception("no version"); ¦»return "unknown"
`,
);
