"""homerange app"""

import click

from homerange.cli.common import Refusal
from homerange.core.errors import InputError
from homerange.core.extras import optional


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on. Default: any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def app(port: int, no_browser: bool) -> None:
    """Do the whole job in a browser, with nothing to type.

    The page is served to this machine alone, and your files go nowhere. Stop it with Ctrl-C.
    """
    try:
        for library in ("starlette", "uvicorn"):
            optional(library)
        from homerange.app.serving import serve

        serve(port, announce=_announce, browse=not no_browser)
    except InputError as error:
        raise Refusal(error.for_terminal) from None


def _announce(address: str) -> None:
    click.echo(address)
    click.echo(
        "homerange is running at that address. Keep this window open, and press Ctrl-C to stop.\n"
        "Download your results first: nothing is kept once it stops.",
        err=True,
    )
