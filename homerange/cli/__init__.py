"""The command line. A command imports the pipeline only when it runs, so that help is instant."""

import click

from homerange.cli.analyses import analysis_command
from homerange.cli.app import app
from homerange.cli.estimate import estimate
from homerange.cli.heatmap import heatmap
from homerange.cli.inspect import inspect
from homerange.options.analysing import ANALYSES
from homerange.version import __version__


@click.group(
    commands=[estimate, heatmap, inspect, app, *map(analysis_command, ANALYSES)],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="homerange")
def main() -> None:
    """Home ranges and player heat maps from relocation points.

    Start with: homerange estimate FILE -o results

    Or do it all in a browser: homerange app
    """
