"""The `unseen` command. Each module here without a leading underscore is one subcommand."""

import os
import pkgutil
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from unseen import UnseenError, __version__

INTERRUPTED = 130


def _show_warning(message: Warning | str, *_where: Any, **_more: Any) -> None:
    click.echo(f"warning: {message}", err=True)


class _Commands(click.Group):
    """Imports a subcommand only when it runs, and turns our errors into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name.rstrip("_").replace("_", "-") for name in modules if name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        command: click.Command = import_module(f"{__name__}.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Wrap each command's first sentence, which click would cut short."""
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        rows = [(name, it.get_short_help_str(limit=200)) for name, it in commands.items() if it]
        with formatter.section("Commands"):
            formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        # gRPC's C core logs a connection's ordinary end to standard error, beside our one line.
        os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # The reader left, as `head` does. Keep the flush at exit from complaining too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(141)
        except (UnseenError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group("unseen", cls=_Commands)
@click.version_option(__version__, prog_name="unseen")
def main() -> None:
    """Measure reasoning on puzzles that nobody has seen.

    Start with `unseen demo`, which needs no model or key. `unseen COMMAND --help` lists a
    command's flags.
    """
