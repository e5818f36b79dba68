"""`python -m benchmarks [NAME...]` runs benchmarks, and rewrites their tables in the manual."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.report import show

NAMES = ["core", "blend", "classic", "corpus", "ontologies", "search", "neo4j", "service"]
NAMES += ["matching", "features"]
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS", "NUMBA_NUM_THREADS")


if __name__ == "__main__":
    os.environ |= dict.fromkeys(ONE_THREAD, "1") | {"TOKENIZERS_PARALLELISM": "false"}
    for name in sys.argv[1:] or NAMES:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            fresh.submit(show, name).result()
