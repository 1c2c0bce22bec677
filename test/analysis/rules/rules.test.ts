import { programsIn } from '../twins.ts';

const { twin, sound } = programsIn('app.py');

twin(
  772,
  'a file that an early return leaves open',
  `
def header(path):
    file = open(path)
    line = file.readline()
    if not line:
        «pass¦file.close()»
        return None ◀
    file.close()
    return line
`,
);

twin(
  772,
  'a pooled connection',
  `
--- db.js
import pg from 'pg';
const pool = new pg.Pool();
export async function count() {
  const client = await pool.connect(); ◀
  try {
    return await client.query('SELECT 1');
  } finally {
    «console.log('done')¦client.release()»;
  }
}
`,
);

sound(
  'resources that are handed over',
  `
import contextlib
class Log:
    def start(self, path):
        file = open(path)
        self.file = file
def opened(path):
    file = open(path)
    return file
def managed(path):
    file = open(path)
    with file:
        return file.read()
def stacked(stack: contextlib.ExitStack, path):
    file = open(path)
    stack.enter_context(file)
`,
);

twin(
  758,
  'a Python module and a name that do not exist',
  `
--- shop/__init__.py
--- shop/cart.py
def total(): ...
--- shop/views.py
from shop.«basket¦cart» import total ◀
from .cart import «subtotal¦total as subtotal» ◀
from . import «orders¦cart» ◀
try:
    from .extras import more
except ImportError:
    more = None
`,
);

twin(
  758,
  'a name behind a re-export',
  `
--- index.ts
export * from './cart';
--- cart.ts
export const total = 1;
export type Line = { sku: string };
--- page.ts
import { «sum¦total», type Line } from './index'; ◀
`,
);

twin(
  628,
  'a caller in another file',
  `
from billing import Invoice
def send():
    Invoice().send(«to¦recipient»="a") ◀
--- billing.py
class Invoice:
    def send(self, recipient, *, copy=False):
        return recipient, copy
`,
);

twin(
  252,
  'a coroutine that is dropped',
  `
class Store:
    async def save(self):
        return 1
    async def close(self):
        «¦await »self.save() ◀
`,
);

twin(
  252,
  'a promise whose field is read',
  `
--- page.js
const load = async () => ({ title: 'a' });
export async function title() {
  const page = «¦await »load(); ◀
  return page.title;
}
`,
);

twin(
  614,
  'a session cookie',
  `
def sign_in(response, token):
    response.set_cookie("session", token, httponly=True«¦, secure=True») ◀
    response.set_cookie("theme", "dark")
`,
);

twin(
  338,
  'a reset code',
  `
import random, secrets
def make(user):
    user.reset_code = "".join(«random¦secrets».choice("0123456789") for _ in range(6)) ◀
    user.colour = random.choice(["red", "blue"])
`,
);

twin(
  295,
  "an agent's options",
  `
--- client.js
import https from 'node:https';
export const agent = (ca) => new https.Agent({ «rejectUnauthorized: false¦ca» }); ◀
`,
);

twin(
  327,
  'a mode',
  `
from Crypto.Cipher import AES
def cipher(key):
    return AES.new(key, AES.«MODE_ECB¦MODE_GCM») ◀
`,
);

twin(
  942,
  'any origin with credentials',
  `
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
FastAPI().add_middleware(CORSMiddleware, allow_origins=["«*¦https://example.com»"], allow_credentials=True) ◀
`,
);

sound(
  'Python that only looks wrong',
  `
import sys
from typing import TYPE_CHECKING, overload
if TYPE_CHECKING:
    from decimal import Decimal
class Box[T]:
    size = 1
    double = size * 2
    low = high = 0
    span = high - low
    def get(self) -> "Decimal": ...
    @overload
    def put(self, a: int): ...
    @overload
    def put(self, a: str): ...
    def put(self, a):
        return T, a
    if sys.platform == "win32":
        def path(self): return 1
    else:
        def path(self): return 2
def empty():
    return
    yield
def scoped(items):
    try:
        first = [last := item for item in items]
    except TypeError as error:
        return error
    with open("a") as file:
        return first, last, file.read()
`,
);

twin(697, 'NaN, but not what only may be', '--- app.js\nexport const same = (a, b) => b === «NaN¦(a ?? NaN)»; ◀');

twin(
  338,
  'a random number that becomes a cookie',
  `import random
def remember(cookies, name):
    value = str(random.random()) ◀
    «cookie = name; cookies[cookie]¦scores = {}; scores[name]» = value
`,
);

sound(
  'a line that its author has vouched for',
  `async def close(): pass
def finish():
    close()  # type: ignore[unused-coroutine]
    return later  # noqa
`,
);

twin(
  295,
  "a session's own setting",
  `import requests
class Client:
    def __init__(self):
        self.session = requests.Session()
        self.session.verify = «False¦"ca.pem"» ◀
`,
);

sound(
  'branches that import one name from two modules',
  `
import sys
if sys.version_info >= (3, 2):
    from html import escape
else:
    from cgi import escape
`,
);

twin(
  561,
  'code after a return, but not a mark that it is never reached',
  `
--- main.c
int one(void) {
  return 1;
  «puts("done")¦assert(0)»; ◀
}
`,
);
