"""Where a server listens, and with which certificate. Each mistake here gets one clear line."""

import errno
import ipaddress
import os
import re
import socket
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import grpc

from unseen._types import InputError, UnseenError


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = re.fullmatch(r"(?:\[(.+)\]|([^:]*)):([0-9]{1,5})", text)
        if not parts or int(parts[3]) > 65535:
            raise InputError(f"an address must be HOST:PORT, such as 127.0.0.1:50051, not {text!r}")
        return cls(parts[1] or parts[2] or "0.0.0.0", int(parts[3]))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def is_loopback(self) -> bool:
        return all(ipaddress.ip_address(place[0]).is_loopback for _, place in self._places())

    def require_free(self) -> None:
        """Try the address first, as gRPC gives no cause and writes pages to standard error."""
        failures = []
        places = self._places()
        for family, place in places:
            try:
                with socket.socket(family) as probe:
                    # As gRPC does, so that a restart needn't wait for old connections to lapse.
                    probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                    probe.bind(place)
            except OSError as error:
                failures.append(error.errno or 0)
        # "localhost" may also name an IPv6 address that this machine lacks.
        if errno.EADDRINUSE in failures:
            raise UnseenError(f"can't listen on {self}: the port is already in use")
        if len(failures) == len(places):
            raise UnseenError(f"can't listen on {self}: {os.strerror(failures[0])}")

    def _places(self) -> list[tuple[socket.AddressFamily, tuple[Any, ...]]]:
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise InputError(f"can't listen on {self}: the host is unknown") from None
        return [(family, place) for family, _, _, _, place in found]


def credentials(certificate: Path, key: Path) -> grpc.ServerCredentials:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise InputError(
            f"{certificate} and {key} must be a PEM certificate and its key, with no passphrase"
        ) from None
    return grpc.ssl_server_credentials([(key.read_bytes(), certificate.read_bytes())])
