import { programsIn } from '../twins.ts';

const { twin } = programsIn('api.py');

const FASTAPI = `import asyncio, httpx, subprocess
from enum import Enum
from pathlib import Path
from typing import Annotated, Literal
from fastapi import APIRouter, Depends, HTTPException, Query, Request, UploadFile
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse
from pydantic import BaseModel, Field, HttpUrl, field_validator
from sqlalchemy import text
from sqlalchemy.orm import Session
router = APIRouter()
def get_db():
    yield Session()`;

twin(
  89,
  "a parameter's type",
  `
${FASTAPI}
@router.get("/items")
def items(order: «str¦Literal["name", "price"]» = "name", limit: int = 10, db: Session = Depends(get_db)):
    return db.execute(text(f"SELECT * FROM items ORDER BY {order} LIMIT {limit}")).all() ◀
`,
);

twin(
  89,
  'an enum',
  `
${FASTAPI}
class Sort(str, Enum):
    name = "name"
@router.get("/items")
def items(db: Annotated[Session, Depends(get_db)], sort: «str¦Sort»):
    return db.execute(text("SELECT * FROM items ORDER BY " + sort«¦.value»)).all() ◀
`,
);

twin(
  89,
  'a pattern on a query parameter',
  `
${FASTAPI}
@router.get("/items")
def items(code: Annotated[str, Query(«max_length=40¦pattern=r"^[A-Z]{3}$"»)], db=Depends(get_db)):
    return db.execute(text(f"SELECT * FROM items WHERE code = '{code}'")).all() ◀
`,
);

twin(
  89,
  'an injected service, with aliases from another file',
  `
--- app/deps.py
from typing import Annotated
from fastapi import Depends
from .store import Store, User
def get_store():
    return Store()
def current_user():
    return User(name="guest")
StoreDep = Annotated[Store, Depends(get_store)]
CurrentUser = Annotated[User, Depends(current_user)]
--- app/store.py
import asyncpg
from pydantic import BaseModel
class User(BaseModel):
    name: str
class Store:
    pool: asyncpg.Pool
    async def tagged(self, tag):
        async with self.pool.acquire() as conn:
            return await conn.fetch(f"SELECT * FROM posts WHERE tag = '{tag}'") ◀
--- app/api.py
from fastapi import FastAPI
from .deps import CurrentUser, StoreDep
app = FastAPI()
@app.get("/posts")
async def posts(tag: str, store: StoreDep, user: CurrentUser):
    return await store.tagged(«tag¦user.name»)
`,
);

twin(
  89,
  'a dependency that reads the query',
  `
${FASTAPI}
def paging(sort: «str¦Literal["id"]» = "id", page: int = 1):
    return {"sort": sort, "offset": page * 10}
@router.get("/items")
def items(options: dict = Depends(paging), db: Session = Depends(get_db)):
    return db.execute(text(f"SELECT 1 FROM t ORDER BY {options['sort']} OFFSET {options['offset']}")).all() ◀
`,
);

twin(
  78,
  'a field of a model',
  `
${FASTAPI}
class Job(BaseModel):
    width: int
    name: str = Field(«min_length=1¦pattern=r"^[a-z0-9_]+$"»)
@router.post("/convert")
async def convert(job: Job):
    await asyncio.create_subprocess_shell(f"convert -resize {job.width} {job.name}.png") ◀
`,
);

twin(
  78,
  'a validator of a model',
  `
${FASTAPI}
class Probe(BaseModel):
    host: str
    @field_validator("host")
    @classmethod
    def plain(cls, value):
        if not value«¦.isalnum()»:
            raise ValueError("bad host")
        return value
@router.post("/probe")
def probe(body: Probe):
    subprocess.run(f"ping {body.host}", shell=True) ◀
`,
);

twin(
  78,
  'a background task',
  `
${FASTAPI}
from fastapi import BackgroundTasks
def pack(name):
    subprocess.run(«f"tar cf out.tar {name}", shell=True¦["tar", "cf", "out.tar", "--", name]») ◀
@router.post("/pack")
def start(name: str, tasks: BackgroundTasks):
    tasks.add_task(pack, name)
`,
);

twin(
  918,
  'a URL in a body',
  `
${FASTAPI}
class Hook(BaseModel):
    url: HttpUrl
@router.post("/test")
async def check(hook: Hook):
    if hook.url.«scheme != "https"¦host not in {"hooks.example.com"}»:
        raise HTTPException(400)
    async with httpx.AsyncClient() as client:
        return (await client.post(str(hook.url))).status_code ◀
`,
);

twin(
  918,
  'a client with a base address',
  `
${FASTAPI}
client = httpx.AsyncClient(base_url="https://api.example.com")
@router.get("/user")
async def user(name: str):
    return (await client.get(«name¦f"/users/{name}"»)).json() ◀
`,
);

twin(
  22,
  "an upload's name",
  `
${FASTAPI}
import uuid
@router.post("/upload")
async def upload(file: UploadFile):
    target = Path("uploads") / «file.filename¦f"{uuid.uuid4()}{Path(file.filename).suffix}"»
    target.write_bytes(await file.read()) ◀
`,
);

twin(
  22,
  'an id that is a UUID',
  `
${FASTAPI}
from uuid import UUID
@router.get("/exports/{key:path}")
def export(key: «str¦UUID»):
    return FileResponse(f"exports/{key}.csv") ◀
`,
);

twin(
  79,
  'a route that answers in HTML',
  `
${FASTAPI}
import html
@router.get("/hello", response_class=HTMLResponse)
def hello(name: str):
    return f"<p>{«name¦html.escape(name)»}</p>" ◀
@router.get("/plain")
def plain(name: str):
    return f"<p>{name}</p>"
`,
);

twin(
  601,
  'the request object',
  `
${FASTAPI}
PLACES = {"home": "/"}
@router.get("/go")
async def go(request: Request):
    to = request.query_params.get("to", "home")
    return RedirectResponse(«to¦PLACES.get(to, "/")») ◀
`,
);
