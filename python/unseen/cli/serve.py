"""`unseen serve`."""

from functools import partial
from pathlib import Path

import click

from unseen._extras import require
from unseen.cli._connect import db_option

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--listen",
    default="127.0.0.1:50051",
    show_default=True,
    metavar="HOST:PORT",
    help="Where to serve gRPC.",
)
@click.option(
    "--http", metavar="HOST:PORT", help="Where to serve the web pages and the JSON API as well."
)
@click.option(
    "--http-name",
    "names",
    multiple=True,
    metavar="NAME",
    envvar="UNSEEN_HTTP_NAMES",
    show_envvar=True,
    help="The site's public host name. Repeat it for more. Requests for other names are refused.",
)
@click.option(
    "--public-boards", is_flag=True, help="Show the leaderboards to visitors with no key."
)
@db_option(help="A SQLite file or a postgresql:// URL. It is set up, or upgraded, at the start.")
@click.option("--tls-cert", type=_FILE, help="Serve TLS with this PEM certificate chain.")
@click.option("--tls-key", type=_FILE, help="The certificate's PEM key.")
@click.option(
    "--allow-anonymous",
    is_flag=True,
    help="Treat any caller who sends no key as the operator, on any address.",
)
@click.option(
    "--lexicon", type=_FILE, help="Private crossword words and clues, for operators' sets."
)
@click.option("--metrics", metavar="HOST:PORT", help="Serve Prometheus metrics here.")
@click.option("--migrate-only", is_flag=True, help="Set up or upgrade the database, then exit.")
def command(
    listen: str,
    http: str | None,
    names: tuple[str, ...],
    public_boards: bool,
    db: str,
    tls_cert: Path | None,
    tls_key: Path | None,
    allow_anonymous: bool,
    lexicon: Path | None,
    metrics: str | None,
    migrate_only: bool,
) -> None:
    """Run the service until Ctrl-C or SIGTERM."""
    from unseen import InputError
    from unseen.server import http_server, listening, origins, startup
    from unseen.store import Database

    if migrate_only:
        Database(db).close()
        return
    if bool(tls_cert) != bool(tls_key):
        raise InputError("--tls-cert and --tls-key go together")
    if http is None and (names or public_boards):
        raise InputError("--http-name and --public-boards need --http")
    tls, site = (tls_cert, tls_key) if tls_cert and tls_key else None, None
    if http is not None:
        require("report", "jinja2", "matplotlib")
        from unseen.pages import Pages

        pages = partial(Pages, public=public_boards)
        known = list(map(origins.checked_name, names))
        site = http_server.Site(listening.Address.parse(http), pages, known, tls)
    startup.run(
        db,
        listening.Address.parse(listen),
        credentials=listening.credentials(*tls) if tls else None,
        anonymous=allow_anonymous,
        lexicon=startup.read_lexicon(lexicon) if lexicon else None,
        metrics=listening.Address.parse(metrics) if metrics else None,
        site=site,
    )
