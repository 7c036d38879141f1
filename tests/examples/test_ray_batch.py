"""Ray itself is too heavy for this suite, so a process pool pickles and calls the example's worker."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from examples.ray_batch import RouteBatch
from router import Route, Router


def test_the_worker_routes_a_batch_in_another_process_and_reports_a_bad_row():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        columns = pool.submit(RouteBatch(Router()), {"text": ["thanks", "x" * 1_000_001]}).result()
    assert Route.model_validate_json(columns["route"][0]).turn.kind == "greeting"
    assert columns["error"][0] == columns["route"][1] == ""
    assert "the limit is 1,000,000" in columns["error"][1]
