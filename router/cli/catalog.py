"""`router catalog`: print the shapes, intents and matrix."""

import sys

from router.cli import flags


@flags.with_flags(settings=flags.catalog_flag())
def catalog(*, settings: flags.Given) -> None:
    """Print the catalog as YAML, to start your own from. With --catalog, check yours and print it in full."""
    from router.output.catalog_file import as_yaml

    # The terminal's escapes for what its encoding lacks would not read back as YAML's do.
    unicode = sys.stdout.encoding.lower().startswith("utf")
    print(as_yaml(flags.read_catalog(flags.read_settings(settings)).as_dict(), unicode=unicode), end="")
