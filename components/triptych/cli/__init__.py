"""The `triptych` command. Each command imports what it needs when it runs, so that all start quickly."""

import typer

app = typer.Typer(
    help="Describe networks and machines once; run them on AWS, GCP or Azure.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    app()
