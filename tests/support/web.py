"""The service with its HTTP port, and a client that knows nothing but HTTP and JSON."""

import json
import struct
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode

from tests.support.service import Service
from unseen.pages import Pages
from unseen.server.dispatch import SERVICE
from unseen.server.http_server import Site
from unseen.server.listening import Address

JSON = {"content-type": "application/json"}


def with_http(db, public=False, names=()):
    return Service(
        str(db), site=Site(Address("127.0.0.1", 0), partial(Pages, public=public), names)
    )


def bearer(token):
    return {"authorization": f"Bearer {token}"} if token else {}


def path_of(method):
    return f"/{SERVICE.full_name}/{method}"


def fetch(address, path, body=None, headers=()):
    with closing(HTTPConnection(str(address), timeout=120)) as connection:
        connection.request("GET" if body is None else "POST", path, body, dict(headers))
        response = connection.getresponse()
        data = response.read()
    text = data.decode(errors="replace")
    return SimpleNamespace(status=response.status, headers=response.headers, data=data, text=text)


def call(address, method, fields, token=None):
    """The responses, and the error or None."""
    body = json.dumps(fields).encode()
    if not SERVICE.methods_by_name[method].server_streaming:
        response = fetch(address, path_of(method), body, JSON | bearer(token))
        found = json.loads(response.data)
        return ([found], None) if response.status == 200 else ([], found)
    headers = {"content-type": "application/connect+json"} | bearer(token)
    data = fetch(address, path_of(method), struct.pack(">BI", 0, len(body)) + body, headers).data
    messages = []
    while data:
        end = 5 + int.from_bytes(data[1:5], "big")
        messages.append(json.loads(data[5:end]))
        data = data[end:]
    return messages[:-1], messages[-1].get("error")


def reason(error):
    return error["details"][0]["debug"]["reason"]


def sign_in(address, token):
    """The header that a browser would send from then on."""
    cookie = fetch(address, "/sign-in", urlencode({"key": token})).headers["set-cookie"]
    return {"cookie": cookie.partition(";")[0]} if cookie else {}
