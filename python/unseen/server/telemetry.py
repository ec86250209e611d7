"""Logs and Prometheus metrics. They never see a request or a response, so can't leak one."""

import sys
from contextlib import suppress
from typing import TextIO

import prometheus_client as prometheus
import structlog

from unseen.evidence.refusals import Refusal
from unseen.server.dispatch import Exchange


class Telemetry:
    def __init__(self, stream: TextIO | None = None) -> None:
        stream = stream or sys.stderr
        for_people = structlog.dev.ConsoleRenderer(colors=False)
        self.log = structlog.wrap_logger(
            structlog.PrintLogger(stream),
            processors=[
                structlog.processors.add_log_level,
                structlog.processors.TimeStamper(fmt="iso"),
                for_people if stream.isatty() else structlog.processors.JSONRenderer(),
            ],
            cache_logger_on_first_use=True,
        )
        self.registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=self.registry)
        self._calls = prometheus.Counter(
            "unseen_calls", "Finished calls.", ["method", "code"], registry=self.registry
        )
        self._seconds = prometheus.Histogram(
            "unseen_call_seconds", "How long calls took.", ["method"], registry=self.registry
        )
        self.in_flight = prometheus.Gauge(
            "unseen_calls_in_flight", "Calls running or queued.", registry=self.registry
        )
        self.database_up = prometheus.Gauge(
            "unseen_database_up", "1 if the database answered last time.", registry=self.registry
        )

    def finished(self, exchange: Exchange, refusal: Refusal | None, seconds: float) -> None:
        code = refusal.code if refusal else "OK"
        self._calls.labels(exchange.method, code).inc()
        self._seconds.labels(exchange.method).observe(seconds)
        caller = exchange.caller
        fields = {
            "method": exchange.method,
            "code": code,
            "reason": refusal and refusal.reason,
            "entrant": caller and caller.entrant,
            "key": caller and caller.key and caller.key.id,
            "ms": round(seconds * 1000, 1),
            "fault": exchange.fault,
        }
        write = self.log.error if exchange.fault else self.log.info
        # A log on a full disk must not fail a call that was committed.
        with suppress(OSError):
            write("call", **{name: value for name, value in fields.items() if value is not None})
