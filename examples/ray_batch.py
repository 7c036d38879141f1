"""Route a file of texts, one a line, with Ray Data.

    pip install "ray[data]"
    python examples/ray_batch.py messages.txt routed/

The router is built once, here, and pickled to the workers. Each copy opens its own connections, so
`max_concurrency` holds per worker; set ROUTER_CACHE to a Redis URL for them to share answers.
"""

import asyncio
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from router import InputError, Router


class RouteBatch:
    """Adds `route` (the decision as JSON) and `error` to a batch's `text` column."""

    def __init__(self, router: Router) -> None:
        self.router = router

    def __call__(self, batch: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        texts = [str(text) for text in batch["text"]]
        return asyncio.run(self._routed(texts))

    async def _routed(self, texts: list[str]) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {"text": texts, "route": [], "error": []}
        async for result in self.router.batch(texts, return_errors=True):
            failed = isinstance(result, InputError)
            columns["route"].append("" if failed else result.model_dump_json())
            columns["error"].append(str(result) if failed else "")
        return columns


def main(source: str, target: str) -> None:
    import ray

    ray.init(include_dashboard=False)
    routed = ray.data.read_text(str(Path(source).resolve())).map_batches(
        RouteBatch,
        fn_constructor_args=(Router.from_env(),),
        batch_size=512,
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=8),
        # Routing is light and mostly waits, so a worker leaves cores for reading and writing.
        num_cpus=0.25,
    )
    routed.write_json(str(Path(target).resolve()))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
