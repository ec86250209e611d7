"""An evaluation on the service."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

from unseen._results import Summary
from unseen.client import _attempts
from unseen.client._attempts import Attempt, Entry
from unseen.client._bundles import download
from unseen.client._errors import ServiceError
from unseen.client._methods import Listing, call, listing
from unseen.client._records import Record
from unseen.client._requests import build
from unseen.client._transport import Asyncio, Blocking, Transport
from unseen.v1 import attempt_pb2, evaluation_pb2, results_pb2

Mode = TypeVar("Mode", bound=Transport)


class _Evaluation(Record, Generic[Mode]):
    id: str

    def __init__(self, transport: Mode, message: evaluation_pb2.Evaluation) -> None:
        super().__init__(message)
        self._transport = transport

    @listing
    def items(self, *, item_id: str | None = None, with_plans: bool = False) -> Listing[Record]:
        """The items, each with `id`, `puzzle`, `level`, `prompt`, `instance` and `fingerprint`.

        Once solutions are due, `with_plans` adds the planted plans, which the server derives again.
        """
        request = build(
            evaluation_pb2.ListItemsRequest,
            evaluation_id=self.id,
            item_id=item_id,
            with_plans=with_plans,
        )
        return Listing("ListItems", request, "items", Record)

    @call
    async def submit(
        self, /, item_id: str, sample: int, reply: str | None = None, **details: Any
    ) -> Record | None:
        """Store one reply and return its verdict, or None while sealed.

        `details` are the other fields of `Attempt`, such as `thinking` and `finish_reason`.
        """
        attempt = Attempt(item_id, sample, reply, **details)
        (result,) = await _attempts.submit(self._transport, self.id, [attempt])
        if isinstance(result, ServiceError):
            raise result
        return result

    @call
    async def submit_many(
        self, attempts: Iterable[Entry], *, return_errors: bool = False
    ) -> list[Any]:
        """Store any number of `Attempt`s or `(item_id, sample, reply)`, and return their verdicts.

        Where some are refused, all the others are still stored, and then the first refusal is
        raised. With `return_errors`, each refusal takes its verdict's place in the list instead.
        """
        results = await _attempts.submit(self._transport, self.id, attempts)
        refused = [(i, error) for i, error in enumerate(results) if isinstance(error, ServiceError)]
        if refused and not return_errors:
            index, first = refused[0]
            count = f"{len(refused)} of {len(results)} attempts refused, any others stored"
            raise type(first)(f"{count}; at index {index}: {first}", first.code, first.reason)
        return results

    @listing
    def attempts(
        self,
        *,
        item_id: str | None = None,
        cell: int | None = None,
        unsolved_only: bool = False,
        omit_text: bool = False,
    ) -> Listing[Record]:
        """What is stored, each with its `attempt` and, unless that is withheld, its `grading`."""
        request = build(
            attempt_pb2.ListAttemptsRequest,
            evaluation_id=self.id,
            item_id=item_id,
            cell=cell,
            unsolved_only=unsolved_only,
            omit_text=omit_text,
        )
        return Listing("ListAttempts", request, "attempts", Record)

    @call
    async def draw_round(self) -> bool:
        """Ask for an adaptive evaluation's next items, and return whether `items()` has grown.

        It doesn't while a sample lacks a reply, or once all the items are drawn.
        """
        before: int = self.item_set.item_count
        request = evaluation_pb2.DrawRoundRequest(evaluation_id=self.id)
        self._message = await self._transport.call("DrawRound", request)
        return bool(self.item_set.item_count > before)

    @call
    async def finalize(self, *, skipped_cells: Iterable[int] = ()) -> str:
        """Close the evaluation for good, and return its receipt. Empty slots stay missing."""
        request = build(
            evaluation_pb2.FinalizeEvaluationRequest,
            evaluation_id=self.id,
            skipped_cells=list(skipped_cells),
        )
        self._message = await self._transport.call("FinalizeEvaluation", request)
        receipt: str = self.receipt
        return receipt

    @call
    async def summary(self, *, graders: Mapping[str, int] | None = None) -> Record[Summary]:
        """Scores and findings. A sealed evaluation must be finalised first.

        Give a leaderboard's `graders` for the second summary, on which it ranks a regraded entry.
        """
        request = build(results_pb2.GetSummaryRequest, evaluation_id=self.id, graders=graders)
        return Record(await self._transport.call("GetSummary", request))

    @call
    async def export(self, path: str | os.PathLike[str]) -> None:
        """Write the bundle that `unseen audit` checks. A failed call leaves `path` untouched."""
        request = evaluation_pb2.ExportEvaluationRequest(evaluation_id=self.id)
        await download(self._transport, "ExportEvaluation", request, path)


class Evaluation(_Evaluation[Blocking]):
    """One model on one item set. Its fields are as of the call that made or finalised it."""


class AsyncEvaluation(_Evaluation[Asyncio]):
    """An `Evaluation` whose methods are awaited."""
