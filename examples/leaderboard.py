"""A leaderboard's backend: it opens a season, serves its standings, and closes it for audit.

    python leaderboard.py open "Spring"     prints the season's id and its commitment
    python leaderboard.py serve SEASON      GET /standings, and GET /bundles/EVALUATION once closed
    python leaderboard.py close SEASON      reveals the seed

UNSEEN_SERVER names the service, and UNSEEN_TOKEN holds an operator's key. Enter a model with
`unseen eval --server $UNSEEN_SERVER --item-set SEASON --model NAME`.
"""

import json
import os
import shutil
import tempfile
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click

import unseen
from unseen.client import StateError

CELLS = [
    {"puzzle": "hanoi", "level": 8},
    {"puzzle": "hanoi", "level": 9},
    {"puzzle": "game24", "level": 4},
    {"puzzle": "game24", "level": 5},
]


@click.group()
@click.pass_context
def main(context):
    address = os.environ.get("UNSEEN_SERVER", "127.0.0.1:50051")
    context.obj = context.with_resource(unseen.Client(address, os.environ.get("UNSEEN_TOKEN")))


@main.command("open")
@click.argument("title")
@click.option("--items", default=50, help="For each puzzle and level.")
@click.pass_obj
def open_season(client, title, items):
    season = client.create_item_set(title=title, spec=CELLS, items=items, require_unseen=True)
    # Publish the commitment now: it is what proves, later, that the items were never changed.
    click.echo(json.dumps({"season": season.id, "commitment": season.commitment}))


@main.command()
@click.argument("season")
@click.pass_obj
def close(client, season):
    click.echo(json.dumps({"season": season, "seed": client.retire_item_set(season).seed}))


@main.command()
@click.argument("season")
@click.option("--port", default=8080)
@click.pass_obj
def serve(client, season, port):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            try:
                board = client.leaderboard(season)
                # The operator's key can export any evaluation, so only this season's are offered.
                bundles = {f"/bundles/{e.evaluation_id}": e.evaluation_id for e in board.entries}
                if self.path == "/standings":
                    self.begin("application/json")
                    self.wfile.write(json.dumps(board.to_dict()).encode())
                elif self.path in bundles:
                    self.send_bundle(bundles[self.path])
                else:
                    self.send_error(HTTPStatus.NOT_FOUND)
            except StateError:
                self.send_error(HTTPStatus.CONFLICT, "The season is still open")
            except unseen.UnseenError as error:
                self.log_error("%s", error)
                self.send_error(HTTPStatus.BAD_GATEWAY)

        def send_bundle(self, evaluation):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "bundle.jsonl")
                client.get_evaluation(evaluation).export(path)
                self.begin("application/jsonl")
                with path.open("rb") as bundle:
                    shutil.copyfileobj(bundle, self.wfile)

        def begin(self, content_type):
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", content_type)
            self.end_headers()

    client.get_item_set(season)
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        click.echo(f"http://127.0.0.1:{server.server_port}")
        server.serve_forever()


if __name__ == "__main__":
    try:
        main()
    except unseen.UnseenError as error:
        raise SystemExit(f"Error: {error}") from None
