"""Run the service: listen, start the workers, and stop cleanly."""

import gc
import os
import re
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.types import ASGIApp
from uvicorn import Config, Server
from uvicorn.supervisors import Multiprocess

from semkin.api import Semkin
from semkin.api.http import limits
from semkin.api.http.gate import is_loopback
from semkin.api.http.protocol import TimedProtocol
from semkin.engine.errors import InputError

_GRACE_SECONDS = 10
_HEADERS = [
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
    ("Cache-Control", "no-cache"),
]


def serve(
    store: str | None,
    host: str,
    port: int,
    workers: int,
    models: list[str],
    tell: Callable[[str], None],
) -> None:
    """Serve until SIGINT or SIGTERM. `tell` is given the address."""
    token = _token_for(host)
    # A malformed URL is told once, and a model fetched once, and not by each worker.
    Semkin(store, models=models).close()
    with _listen(host, port) as listener, TemporaryDirectory(prefix="semkin-") as folder:
        config = config_for(partial(_worker, store, token, Path(folder), models), workers)
        shown = f"[{host}]" if ":" in host else host
        tell(f"http://{shown}:{listener.getsockname()[1]}/")
        # Uvicorn raises the signal again once it has stopped, which would leave the folder behind.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if workers == 1:
                Server(config).run([listener])
            else:
                os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
                Multiprocess(config, [listener]).run()


def config_for(make_app: Callable[[], ASGIApp], workers: int = 1) -> Config:
    return Config(
        make_app,
        factory=True,
        workers=workers,
        http=TimedProtocol,
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        headers=_HEADERS,
        timeout_keep_alive=limits.IDLE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
        timeout_worker_healthcheck=60,
    )


def _token_for(host: str) -> str | None:
    token = os.environ.get("SEMKIN_TOKEN", "").strip()
    if not token and not is_loopback(host):
        raise InputError(
            f"Other machines could reach {host!r}, so it needs a token. Set SEMKIN_TOKEN to a long "
            "random secret, or leave out --host."
        )
    if not re.fullmatch(r"[ -~]*", token):
        raise InputError("SEMKIN_TOKEN travels in a header, so use only ASCII characters in it.")
    return token or None


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        cause = str(error).partition("] ")[2].partition(" (")[0] or error
        raise InputError(
            f"Cannot listen on {host!r}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _worker(store: str | None, token: str | None, folder: Path, models: list[str]) -> ASGIApp:
    from semkin.api.http.app import create_app

    # A small request waits this long each time that it needs the GIL back from a large one.
    sys.setswitchinterval(0.0005)
    # A collection stops every request, and a batch makes many objects but hardly a cycle.
    gc.set_threshold(50_000)
    app = create_app(store, token, folder, models)
    gc.freeze()  # What has been imported need not be gone through in each collection.
    return app
