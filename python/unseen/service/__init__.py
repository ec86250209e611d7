"""The rules of evaluation, and the gRPC servers over them."""

from unseen.service.local import LocalServer, local_server

__all__ = ["LocalServer", "local_server"]
