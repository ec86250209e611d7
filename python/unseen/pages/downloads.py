"""A bundle as a plain file, for a link or for `curl -O`."""

import asyncio
from typing import Any
from urllib.parse import quote

from google.protobuf.message_factory import GetMessageClass
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from unseen.client import ServiceError
from unseen.pages.calls import Viewer
from unseen.server.dispatch import SERVICE


class Bundle(Response):
    """A refusal before the first piece gets its own status. A later one breaks the connection,
    so that half a bundle is never taken for a whole one."""

    def __init__(self, viewer: Viewer, method: str, its_id: str) -> None:
        self._viewer, self._method, self._id, self._started = viewer, method, its_id, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        method = SERVICE.methods_by_name[self._method]
        request = GetMessageClass(method.input_type)(**{method.input_type.fields[0].name: self._id})
        piece_kind: Any = GetMessageClass(method.output_type)

        async def write(piece: bytes) -> None:
            if not self._started:
                self._started = True
                headers = [
                    (b"content-type", b"application/jsonl"),
                    (
                        b"content-disposition",
                        f"attachment; filename={quote(self._id)}.jsonl".encode(),
                    ),
                ]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
            text = piece_kind.FromString(piece).text
            await send({"type": "http.response.body", "body": text.encode(), "more_body": True})

        sending = asyncio.create_task(self._viewer.stream(method.name, request, write))
        leaving = asyncio.create_task(wait_for_disconnect(receive))
        leaving.add_done_callback(lambda _: sending.cancel())
        try:
            await sending
        except ServiceError:
            if not self._started:
                raise
        else:
            await send({"type": "http.response.body"})
        finally:
            leaving.cancel()


async def wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        continue
