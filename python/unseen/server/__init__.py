"""The gRPC and HTTP servers: keys at the door, start-up and telemetry."""

from unseen.server.local import LocalServer, local_server

__all__ = ["LocalServer", "local_server"]
