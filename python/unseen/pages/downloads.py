"""A bundle as a plain file, for a link or for `curl -O`."""

import asyncio

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from unseen.client import ServiceError
from unseen.pages.calls import Viewer
from unseen.v1.evaluation_pb2 import ExportEvaluationRequest, ExportEvaluationResponse


class Bundle(Response):
    """A refusal before the first piece gets its own status. A later one breaks the connection,
    so that half a bundle is never taken for a whole one."""

    def __init__(self, viewer: Viewer, evaluation_id: str) -> None:
        self._viewer, self._id, self._started = viewer, evaluation_id, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(piece: bytes) -> None:
            if not self._started:
                self._started = True
                headers = [
                    (b"content-type", b"application/jsonl"),
                    (b"content-disposition", f'attachment; filename="{self._id}.jsonl"'.encode()),
                ]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
            text = ExportEvaluationResponse.FromString(piece).text
            await send({"type": "http.response.body", "body": text.encode(), "more_body": True})

        request = ExportEvaluationRequest(evaluation_id=self._id)
        sending = asyncio.create_task(self._viewer.stream("ExportEvaluation", request, write))
        leaving = asyncio.create_task(hang_up(receive))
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


async def hang_up(receive: Receive) -> None:
    """Returns once the client has gone."""
    while (await receive())["type"] != "http.disconnect":
        continue
