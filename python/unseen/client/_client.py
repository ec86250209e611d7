"""The calls that belong to no single evaluation."""

import os
import uuid
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, Generic, Self, TypeVar

from google.protobuf.message import Message

from unseen._results import Comparison, Leaderboard, Season
from unseen._types import InputError
from unseen.client import _requests
from unseen.client._bundles import download
from unseen.client._evaluation import AsyncEvaluation, Evaluation, Mode
from unseen.client._methods import Listing, call, listing
from unseen.client._records import Record
from unseen.client._requests import Cells, Instance, Levels, Reference, build, id_of, positive, text
from unseen.client._transport import Asyncio, Blocking
from unseen.v1 import (
    catalog_pb2,
    evaluation_pb2,
    grading_pb2,
    item_set_pb2,
    key_pb2,
    results_pb2,
    season_pb2,
)

Run = TypeVar("Run")


class _Client(Generic[Mode, Run]):
    _mode: type[Mode]
    _run: Callable[[Mode, evaluation_pb2.Evaluation], Run]

    def __init__(
        self,
        address: str,
        token: str | None = None,
        *,
        tls: bool | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        timeout: float | None = 600.0,
        retry_seconds: float = 30.0,
    ) -> None:
        """Talk to the service at `address` (HOST:PORT), connecting at the first call.

        `ca_file` turns TLS on and names the PEM certificates to trust. `timeout` bounds each call.
        While the service is unavailable, a call is tried again for `retry_seconds`.
        """
        self._transport = self._mode(address, token, tls, ca_file, timeout, retry_seconds)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._transport.address!r})"

    @call
    async def close(self) -> None:
        """Close the connection."""
        await self._transport.close()

    @call
    async def server_info(self) -> Record:
        """Versions, limits, and whom the server takes the caller for."""
        return await self._get("GetServerInfo", catalog_pb2.GetServerInfoRequest)

    @call
    async def catalog(self) -> list[Record]:
        """The server's puzzles."""
        return list((await self._get("ListPuzzles", catalog_pb2.ListPuzzlesRequest)).puzzles)

    @call
    async def verify(
        self,
        puzzle: str,
        instance: Instance,
        reply: str | None,
        *,
        thinking: str | None = None,
        finish_reason: str | None = None,
        starts_in_thinking: bool = False,
        markers: Iterable[str] | None = None,
    ) -> Record:
        """Grade a reply on your own instance: its `verdict`, and its thinking's `candidates`."""
        return await self._get(
            "Verify",
            grading_pb2.VerifyRequest,
            puzzle=puzzle,
            reply=text(reply),
            thinking=text(thinking),
            finish_reason=text(finish_reason),
            starts_in_thinking=starts_in_thinking,
            markers=list(markers or ()),
            instance_json=_requests.as_text("instance", instance),
        )

    @call
    async def simulate(self, puzzle: str, instance: Instance, steps: Iterable[Any] | str) -> Record:
        """Play steps on your own instance: each is text or a list, or one string has one a line."""
        return await self._get(
            "Simulate",
            grading_pb2.SimulateRequest,
            puzzle=puzzle,
            steps=_requests.steps(steps),
            instance_json=_requests.as_text("instance", instance),
        )

    @call
    async def create_evaluation(
        self,
        model: str,
        *,
        puzzles: str | Iterable[str] | None = None,
        levels: Levels | None = None,
        items: int | None = None,
        samples: int | None = None,
        variant: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        spec: Cells | None = None,
        seed: int | str | None = None,
        require_unseen: bool = False,
        exclude: Iterable[str] | None = None,
        adaptive: int | None = None,
        item_set: Reference | None = None,
        same_items_as: Reference | None = None,
        imported: Iterable[Mapping[str, Any]] | None = None,
        sealed: bool = False,
        label: str | None = None,
        method: Mapping[str, Any] | None = None,
        settings: Mapping[str, Any] | None = None,
        simulated: bool = False,
        entrant: str | None = None,
        time_limit_seconds: int | None = None,
        staged: bool = False,
    ) -> Run:
        """Start an evaluation, with `samples` replies to each item.

        The items come from one of: `puzzles` and `levels`, with `items` (20) for each pair;
        `spec`, a list of {puzzle, variant, level, parameters, items}; an `item_set`; the set of
        the evaluation `same_items_as`; or `imported`, a list of {puzzle, instance_json, variant,
        samples}. `method` holds the fields of `Method` in evaluation.proto, such as `strategy`.
        An import that is `staged` is listed only once it is finalised.
        Generated items are never among the fingerprints in `exclude`. With `adaptive`, each puzzle
        gets that many items in all, a round at a time: see `Evaluation.draw_round`.
        """
        sources: dict[str, Any] = {
            "item_set_id": id_of(item_set),
            "same_items_as": id_of(same_items_as),
            "imported": None if imported is None else {"items": list(imported)},
        }
        recipe = (spec, puzzles, levels, items, variant, parameters, seed, exclude)
        generated = require_unseen or any(part is not None for part in (*recipe, adaptive))
        if adaptive is not None and items is not None:
            raise InputError("give either items, for each level, or adaptive, for each puzzle")
        terms = {"adaptive_items": positive("adaptive", adaptive)}
        if generated + sum(source is not None for source in sources.values()) != 1:
            raise InputError(
                "give one source of items: puzzles and levels, spec, item_set, same_items_as or "
                "imported; only the first two take items, adaptive, variant, parameters, seed and "
                "exclude"
            )
        request = build(
            evaluation_pb2.CreateEvaluationRequest,
            staged=staged,
            request_id=uuid.uuid4().hex,
            model=model,
            spec=_requests.spec(*recipe, require_unseen) | terms if generated else None,
            samples=positive("samples", samples),
            sealed=sealed,
            label=label,
            method=method,
            settings=settings,
            simulated=simulated,
            entrant=entrant,
            time_limit_seconds=positive("time_limit_seconds", time_limit_seconds),
            **sources,
        )
        return self._evaluation(await self._transport.call("CreateEvaluation", request))

    @call
    async def get_evaluation(self, evaluation: Reference) -> Run:
        """An evaluation as it stands now."""
        request = build(evaluation_pb2.GetEvaluationRequest, evaluation_id=id_of(evaluation))
        return self._evaluation(await self._transport.call("GetEvaluation", request))

    @call
    async def regrade(self, evaluation: Reference) -> Run:
        """A new, finalised evaluation of the same replies, under the server's graders."""
        request = build(evaluation_pb2.RegradeEvaluationRequest, evaluation_id=id_of(evaluation))
        return self._evaluation(await self._transport.call("RegradeEvaluation", request))

    @call
    async def void(self, evaluation: Reference, reason: str) -> Run:
        """Strike an evaluation off the ranking for good. It stays listed, with the reason."""
        request = build(
            evaluation_pb2.VoidEvaluationRequest, evaluation_id=id_of(evaluation), reason=reason
        )
        return self._evaluation(await self._transport.call("VoidEvaluation", request))

    @call
    async def share(
        self, evaluation: Reference, *, entrant: str | None = None, revoke: bool = False
    ) -> Run:
        """Let an entrant read an operator's run: by default, the one for whom it was made."""
        request = build(
            evaluation_pb2.ShareEvaluationRequest,
            evaluation_id=id_of(evaluation),
            entrant=entrant,
            revoke=revoke,
        )
        return self._evaluation(await self._transport.call("ShareEvaluation", request))

    @call
    async def delete_replies(self, evaluation: Reference) -> Run:
        """Delete an evaluation's replies for good. No audit can confirm its score afterwards."""
        request = build(evaluation_pb2.DeleteRepliesRequest, evaluation_id=id_of(evaluation))
        return self._evaluation(await self._transport.call("DeleteReplies", request))

    @listing
    def list_evaluations(
        self, *, item_set: Reference | None = None, model: str | None = None
    ) -> Listing[Run]:
        """The evaluations that the caller may see, newest first."""
        request = build(
            evaluation_pb2.ListEvaluationsRequest, item_set_id=id_of(item_set), model=model
        )
        return Listing("ListEvaluations", request, "evaluations", self._evaluation)

    @call
    async def compare(self, first: Reference, second: Reference) -> Record[Comparison]:
        """Paired differences between two evaluations."""
        return await self._get(
            "CompareEvaluations",
            results_pb2.CompareEvaluationsRequest,
            first_evaluation_id=id_of(first),
            second_evaluation_id=id_of(second),
        )

    @call
    async def leaderboard(
        self, item_set: Reference, *, include_unverified: bool = False
    ) -> Record[Leaderboard]:
        """The standings on a shared set."""
        return await self._get(
            "GetLeaderboard",
            results_pb2.GetLeaderboardRequest,
            item_set_id=id_of(item_set),
            include_unverified=include_unverified,
        )

    @call
    async def season(
        self, item_sets: Iterable[Reference] = (), *, include_unverified: bool = False
    ) -> Record[Season]:
        """The standings across these shared sets, or across all of them."""
        chosen = [item_sets] if isinstance(item_sets, str | Record) else item_sets
        return await self._get(
            "GetSeason",
            season_pb2.GetSeasonRequest,
            item_set_ids=[id_of(each) for each in chosen],
            include_unverified=include_unverified,
        )

    @call
    async def create_item_set(
        self,
        *,
        puzzles: str | Iterable[str] | None = None,
        levels: Levels | None = None,
        items: int | None = None,
        samples: int | None = None,
        variant: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        spec: Cells | None = None,
        seed: int | str | None = None,
        require_unseen: bool = False,
        exclude: Iterable[str] | None = None,
        title: str | None = None,
        sealed: bool = True,
        max_labels: int | None = None,
        operator_only: bool = False,
        time_limit_seconds: int | None = None,
        expire_time: datetime | None = None,
    ) -> Record:
        """Generate a set for many models to share. The items are given as for an evaluation."""
        return await self._get(
            "CreateItemSet",
            item_set_pb2.CreateItemSetRequest,
            request_id=uuid.uuid4().hex,
            spec=_requests.spec(
                spec, puzzles, levels, items, variant, parameters, seed, exclude, require_unseen
            ),
            samples=positive("samples", samples),
            title=title,
            sealed=sealed,
            max_labels=positive("max_labels", max_labels),
            operator_only=operator_only,
            time_limit_seconds=positive("time_limit_seconds", time_limit_seconds),
            expire_time=expire_time and {"seconds": int(expire_time.timestamp())},
        )

    @call
    async def get_item_set(self, item_set: Reference) -> Record:
        """A set's description, without its items."""
        kind = item_set_pb2.GetItemSetRequest
        return await self._get("GetItemSet", kind, item_set_id=id_of(item_set))

    @listing
    def list_item_sets(self) -> Listing[Record]:
        """The shared sets, newest first."""
        return Listing("ListItemSets", item_set_pb2.ListItemSetsRequest(), "item_sets", Record)

    @call
    async def retire_item_set(self, item_set: Reference) -> Record:
        """Finalise a shared set's open evaluations, and reveal its seed and verdicts."""
        kind = item_set_pb2.RetireItemSetRequest
        return await self._get("RetireItemSet", kind, item_set_id=id_of(item_set))

    @call
    async def export_item_set(self, item_set: Reference, path: str | os.PathLike[str]) -> None:
        """Write a retired set, its entries and its ranking as one bundle for `unseen audit`."""
        request = build(item_set_pb2.ExportItemSetRequest, item_set_id=id_of(item_set))
        await download(self._transport, "ExportItemSet", request, path)

    @listing
    def list_fetches(self, item_set: Reference) -> Listing[Record]:
        """Who fetched a set's items, and when."""
        request = build(item_set_pb2.ListFetchesRequest, item_set_id=id_of(item_set))
        return Listing("ListFetches", request, "fetches", Record)

    @call
    async def create_key(
        self,
        entrant: str,
        *,
        role: str = "entrant",
        daily_items: int | None = None,
        calls_per_minute: int | None = None,
        daily_bytes: int | None = None,
    ) -> Record:
        """Make an API key: its `key` record, and the `token` that can't be shown again."""
        if role not in ("entrant", "operator", "reader"):
            raise InputError(f"role must be entrant, operator or reader, not {role!r}")
        request = build(
            key_pb2.CreateKeyRequest,
            entrant=entrant,
            role=role,
            daily_items=daily_items,
            calls_per_minute=calls_per_minute,
            daily_bytes=daily_bytes,
        )
        # Sent twice, it would leave a live key whose token nobody holds.
        return Record(await self._transport.call("CreateKey", request, retry=False))

    @listing
    def list_keys(self) -> Listing[Record]:
        """All API keys, oldest first, without their tokens."""
        return Listing("ListKeys", key_pb2.ListKeysRequest(), "keys", Record)

    @call
    async def revoke_key(self, key: Reference) -> Record:
        """Stop a key from working."""
        return await self._get("RevokeKey", key_pb2.RevokeKeyRequest, key_id=id_of(key))

    async def _get(self, method: str, kind: type[Message], /, **fields: Any) -> Record:
        return Record(await self._transport.call(method, build(kind, **fields)))

    def _evaluation(self, message: evaluation_pb2.Evaluation) -> Run:
        return self._run(self._transport, message)


class Client(_Client[Blocking, Evaluation]):
    """A connection to an unseen service. Threads may share one."""

    _mode = Blocking
    _run = Evaluation

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(_Client[Asyncio, AsyncEvaluation]):
    """`Client` for asyncio: await each call, and use `async for` or `await` on each listing."""

    _mode = Asyncio
    _run = AsyncEvaluation

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
