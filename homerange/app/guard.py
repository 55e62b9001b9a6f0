"""Let in only the user's own page, and keep that page from reaching anywhere else."""

from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
REFUSAL = (
    "This address is not, or is no longer, that of the homerange app. Open the whole address "
    "that `homerange app` printed when it started."
)


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    port: int
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        admitted = scope["type"] == "lifespan" or self._admits(scope)
        answer = self.app if admitted else PlainTextResponse(REFUSAL, 403)
        await answer(scope, receive, with_headers)

    def _admits(self, scope: Scope) -> bool:
        """The host is checked because any web site can point a name of its own at this machine."""
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        port = "" if self.port == 80 else f":{self.port}"
        given = scope["path"].removeprefix("/").partition("/")[0]
        return (
            host in (f"127.0.0.1{port}", f"localhost{port}")
            and headers.get("origin") in (None, f"http://{host}")
            and compare_digest(given.encode(errors="replace"), self.token.encode())
        )
