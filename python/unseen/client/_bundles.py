"""Saving a streamed bundle."""

import os
import shutil
import tempfile

from google.protobuf.message import Message

from unseen.client._transport import Transport


async def download(
    transport: Transport, method: str, request: Message, path: str | os.PathLike[str]
) -> None:
    """A failed call leaves `path` untouched."""
    with tempfile.TemporaryFile() as bundle:

        async def from_the_start() -> None:
            bundle.seek(0)
            bundle.truncate()
            await transport.stream(method, request, lambda piece: bundle.write(piece.text.encode()))

        await transport.retrying(from_the_start)
        bundle.seek(0)
        with open(path, "wb") as file:
            shutil.copyfileobj(bundle, file)
