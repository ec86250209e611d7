"""How a run gets its answers, in the form that an evaluation stores for resuming."""

from dataclasses import asdict, dataclass, fields
from typing import Any, TypeVar

from unseen import strategies
from unseen._types import InputError
from unseen.models.settings import Sampling
from unseen.strategies.base import Options

T = TypeVar("T")


def pick(kind: type[T], values: dict[str, Any]) -> T:
    """The dataclass `kind`, made from those of `values` that it has a field for."""
    names = (field.name for field in fields(kind))  # type: ignore[arg-type]
    return kind(**{name: values[name] for name in names if values.get(name) is not None})


@dataclass(frozen=True)
class Setup:
    sampling: Sampling
    options: Options
    stop_after_collapse: bool = False

    @classmethod
    def from_flags(cls, flags: dict[str, Any]) -> "Setup":
        if flags.get("model") is None:
            raise InputError("give --model, such as simulated:0.01 or a name at --base-url")
        stop = bool(flags.get("stop_after_collapse"))
        return cls(pick(Sampling, flags), pick(Options, flags), stop)

    def flags(self) -> dict[str, Any]:
        stop = {"stop_after_collapse": self.stop_after_collapse}
        return asdict(self.sampling) | asdict(self.options) | stop

    def declaration(self, base_url: str | None = None) -> dict[str, Any]:
        """The arguments of `create_evaluation` that say who answers, and how."""
        strategy = strategies.build(self.options)
        settings = (
            self.flags() | {"base_url": base_url} | dict.fromkeys(strategies.unread(strategy))
        )
        return {
            "model": self.sampling.model,
            "simulated": self.sampling.backend == "simulated",
            "method": {
                "track": strategy.track,
                "strategy": self.options.strategy,
                "prompt_style": self.options.prompt,
                "assisted": strategy.assisted,
                "judge": self.options.judge or "",
                "token_cap": self.sampling.token_cap,
                "stop_after_collapse": self.stop_after_collapse,
            },
            "settings": {name: value for name, value in settings.items() if _is_set(value)},
        }


def _is_set(value: object) -> bool:
    return value is not None and value is not False and value != {}
