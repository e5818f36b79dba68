"""The command that runs the HTTP service."""

import sys
from typing import Annotated

import typer

from semkin.api.cli.base import Json, StoreOption, command, print_json
from semkin.api.display import announce


@command("serve")
def serve(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs SEMKIN_TOKEN to be set.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes to answer with.")] = 1,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="NAME|FOLDER", help="A sentence model to offer. Repeats."),
    ] = None,
    store: StoreOption = None,
    as_json: Json = False,
) -> None:
    """Run the HTTP API, with a page to try it at / and its reference at /docs."""
    from semkin.api.http import server

    def tell(url: str) -> None:
        if as_json:
            print_json({"url": url})
            sys.stdout.flush()
        else:
            announce(f"Semkin is at {url}")

    store = store or context.find_root().params["store"]
    server.serve(store, host, port, workers, models or [], tell)
