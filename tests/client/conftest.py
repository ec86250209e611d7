import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

import unseen
from unseen.client import AsyncEvaluation
from unseen.server import local_server
from unseen.v1 import catalog_pb2


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with local_server(str(tmp_path_factory.mktemp("client") / "unseen.db")) as server:
        yield server


class Relay(grpc.GenericRpcHandler):
    """Stands before the real service, to shrink its limits and to lose its answers."""

    def __init__(self, channel):
        self.channel = channel
        self.limits = {}
        self.lose = {}
        """How many more answers to lose, by method. The service has done the work by then."""
        self.requests = []

    def sent(self, method):
        return [request for name, request in self.requests if name == method]

    def service(self, details):
        def relay(request, context):
            method = details.method.rpartition("/")[2]
            self.requests.append((method, request))
            metadata = [pair for pair in details.invocation_metadata if pair[0] == "authorization"]
            try:
                for answer in self.channel.unary_stream(details.method)(request, metadata=metadata):
                    if method == "ExportEvaluation":
                        yield answer
                    if self.lose.get(method):
                        self.lose[method] -= 1
                        context.abort(grpc.StatusCode.UNAVAILABLE, "the answer was lost")
                    if method != "ExportEvaluation":
                        yield self.edited(method, answer)
            except grpc.RpcError as error:
                context.set_trailing_metadata(error.trailing_metadata())
                context.abort(error.code(), error.details())

        return grpc.unary_stream_rpc_method_handler(relay)

    def edited(self, method, answer):
        if method != "GetServerInfo":
            return answer
        info = catalog_pb2.ServerInfo.FromString(answer)
        info.limits.MergeFrom(catalog_pb2.Limits(**self.limits))
        return info.SerializeToString()


@pytest.fixture
def relay(service):
    unlimited = [("grpc.max_receive_message_length", -1)]
    with grpc.insecure_channel(service.address, unlimited) as channel:
        relay = Relay(channel)
        server = grpc.server(ThreadPoolExecutor(4), handlers=[relay], options=unlimited)
        relay.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        server.start()
        yield relay
        server.stop(0).wait()


class Awaited:
    """Awaits each call of an async client or evaluation, so that one test covers both forms."""

    def __init__(self, target, runner):
        self._target, self._runner = target, runner

    def __getattr__(self, name):
        value = getattr(self._target, name)
        if not inspect.ismethod(value) or name == "to_dict":
            return value

        async def call(*args, **kwargs):
            result = await value(*args, **kwargs)
            return [*map(self._wrap, result)] if isinstance(result, list) else self._wrap(result)

        return lambda *args, **kwargs: self._runner.run(call(*args, **kwargs))

    def _wrap(self, result):
        return Awaited(result, self._runner) if isinstance(result, AsyncEvaluation) else result


@pytest.fixture(params=["blocking", "asyncio"])
def connect(request):
    """Makes clients of one form, and closes them."""
    clients = []
    with asyncio.Runner() as runner:

        def connect(*args, **kwargs):
            if request.param == "blocking":
                clients.append(unseen.Client(*args, **kwargs))
            else:
                clients.append(Awaited(unseen.AsyncClient(*args, **kwargs), runner))
            return clients[-1]

        yield connect
        for client in clients:
            client.close()


@pytest.fixture
def client(connect, relay, service):
    return connect(relay.address, service.token)
