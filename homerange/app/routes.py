"""What the page can ask for."""

import json
import mimetypes
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from homerange.app.form import forms
from homerange.app.tasks import Task, Tasks
from homerange.app.uploads import MAX_GIGABYTES, TOO_LARGE, Uploads, within
from homerange.core.errors import InputError, LimitError
from homerange.geometry.systems import search_systems

PAGE_WORK = ("sample", "glance", "preview", "edit", "run", "reopen")
MAX_REQUEST = 100_000_000
SECONDS_TO_WAIT = 0.25
# A reopened folder's report may hold anything. It gets no origin, no network and no window.
REPORT_POLICY = (
    "sandbox allow-scripts allow-downloads allow-modals; default-src 'none'; "
    "script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:; "
    "form-action 'none'; frame-ancestors 'self'"
)


def application(tasks: Tasks, token: str) -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    routes = [
        Route("/form", form),
        Route("/systems", systems),
        Route("/uploads/{id}", upload, methods=["PUT"]),
        Route("/uploads/{id}/{name}", uploaded),
        Route("/tasks", start, methods=["POST"]),
        Route("/tasks/{id}", status),
        Route("/tasks/{id}", forget, methods=["DELETE"]),
        Route("/tasks/{id}/cancel", cancel, methods=["POST"]),
        Route("/tasks/{id}/downloads/{kind}", download),
        Route("/tasks/{id}/{name:path}", task_file),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True)),
    ]
    handlers = {InputError: _refuse, ClientDisconnect: _refuse}
    app = Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers)
    app.state.tasks, app.state.uploads = tasks, Uploads(tasks.root)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 413 if isinstance(error, LimitError) else 400)


def form(request: Request) -> Response:
    return JSONResponse(forms() | {"limit": {"gigabytes": MAX_GIGABYTES, "text": TOO_LARGE}})


def systems(request: Request) -> Response:
    found = search_systems(request.query_params.get("words", ""))
    return JSONResponse([each._asdict() for each in found])


async def upload(request: Request) -> Response:
    id, name = request.path_params["id"], request.query_params.get("name", "")
    await request.app.state.uploads.receive(id, name, _size(request), request.stream())
    return Response(status_code=204)


def uploaded(request: Request) -> Response:
    folder = request.app.state.uploads.folder(request.path_params["id"])
    return _attachment(within(folder, request.path_params["name"]))


async def start(request: Request) -> Response:
    if _size(request) > MAX_REQUEST:
        raise LimitError("That is too much at once. Select fewer fixes, or trim the track.")
    try:
        asked = await request.json()
    except json.JSONDecodeError:
        asked = None
    if not isinstance(asked, dict) or asked.get("work") not in PAGE_WORK:
        raise InputError("That request is not one of the page's. Reload the page.")
    id = await run_in_threadpool(request.app.state.tasks.start, asked["work"], asked)
    return JSONResponse({"id": id})


def status(request: Request) -> Response:
    return JSONResponse(_task(request).status(SECONDS_TO_WAIT))


def cancel(request: Request) -> Response:
    _task(request)
    request.app.state.tasks.cancel(request.path_params["id"])
    return Response(status_code=204)


def forget(request: Request) -> Response:
    _task(request)
    request.app.state.tasks.forget(request.path_params["id"])
    return Response(status_code=204)


def download(request: Request) -> Response:
    tasks, source = request.app.state.tasks, _task(request)
    asked: dict[str, Any] = {"folder": source.folder, "kind": request.path_params["kind"]}
    asked["files"] = source.status(0).get("answer", {}).get("own", [])
    made = tasks[tasks.start("bundle", asked)].status()
    if "answer" not in made:
        return PlainTextResponse(made["question"]["text"], 400)
    return _attachment(made["answer"])


def task_file(request: Request) -> Response:
    path = within(_task(request).folder, request.path_params["name"])
    if path.name == "report.html" and path.is_file():
        return FileResponse(path, headers={"Content-Security-Policy": REPORT_POLICY})
    return _attachment(path)


def _attachment(path: Path) -> Response:
    """Never shown as a page, whatever it holds."""
    if not path.is_file():
        raise HTTPException(404, "That is not a file. The zip of the whole folder has them all.")
    response = FileResponse(path, filename=path.name, media_type="application/octet-stream")
    response.chunk_size = 1 << 22
    return response


def _task(request: Request) -> Task:
    try:
        task: Task = request.app.state.tasks[request.path_params["id"]]
    except KeyError:
        raise HTTPException(404, "That work is no longer here. Run it again.") from None
    return task


def _size(request: Request) -> int:
    """The server reads no more of a body than its stated length."""
    if "content-length" not in request.headers or "transfer-encoding" in request.headers:
        raise HTTPException(411)
    return int(request.headers["content-length"])
