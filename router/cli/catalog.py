"""`router catalog`: print the shapes, intents and matrix."""

from router.cli import flags


@flags.with_flags(settings=flags.catalog_flag())
def catalog(*, settings: flags.Given) -> None:
    """Print the catalog as YAML, to start your own from. With --catalog, check yours and print it in full."""
    from router.output.catalog_file import as_yaml

    print(as_yaml(flags.read_catalog(flags.read_settings(settings)).as_dict()), end="")
