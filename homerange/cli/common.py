"""What the commands share: flags made from the option sets, messages and exit statuses."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from homerange.cli.messages import log, printable
from homerange.core.errors import InputError
from homerange.options.fields import Options, flag
from homerange.options.saving import Saving
from homerange.version import __version__

if TYPE_CHECKING:
    from homerange.run.study import Study
    from homerange.store.folder import Extra


class Refusal(click.ClickException):
    exit_code = 2


class Flag(click.Option):
    section = "Options"


class Command(click.Command):
    """Lists its flags by section, and turns our errors into one plain message."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                sections.setdefault(getattr(parameter, "section", Flag.section), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> Any:
        quiet, verbose = ctx.params.pop("quiet"), ctx.params.pop("verbose")
        ctx.params["progress"] = not quiet
        handler = logging.StreamHandler()
        log.setLevel("DEBUG" if verbose else "WARNING" if quiet else "INFO")
        log.addHandler(handler)
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(printable(error.for_terminal)) from None
        except MemoryError:
            raise Refusal("Out of memory. Split the input, or raise --cell-size.") from None
        except KeyboardInterrupt:
            log.warning("Interrupted.")
            ctx.exit(130)
        finally:
            log.removeHandler(handler)


def command(*sets: type[Options], writes: bool = True) -> Callable[[Any], click.Command]:
    """Make a function of `files`, `output` and the sets' keywords into a command."""
    folder = click.Option(
        ["-o", "--output"],
        default="results",
        metavar="DIR",
        help="The results folder.",
        show_default=True,
    )
    general = [
        click.Argument(["files"], nargs=-1, required=True, metavar="FILE..."),
        *[folder] * writes,
        click.Option(["-q", "--quiet"], is_flag=True, help="Say only what went wrong."),
        click.Option(["-v", "--verbose"], is_flag=True, help="Give every note, and tracebacks."),
    ]
    flags = [each for options in (*sets, *[Saving] * writes) for each in _flags(options)]

    def decorate(function: Any) -> click.Command:
        made = click.command(cls=Command, params=[*general, *flags])(function)
        return click.version_option(__version__, prog_name="homerange")(made)

    return decorate


def _flags(options: type[Options]) -> Iterator[Flag]:
    for item in fields(options):
        name, default, help = flag(item.name), item.default, item.metadata["help"]
        if not help:
            continue
        if isinstance(default, bool):
            names = f"{name}/{flag('no_' + item.name)}" if default else name
            made = Flag([names], is_flag=True, default=default, help=help)
        else:
            shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
            help += f" Default: {shown}." if shown else ""
            made = Flag([name], metavar=item.metadata["metavar"], help=help)
        made.section = options.__name__
        yield made


def run_study(
    plan: "Callable[[], Study]", output: str, given: dict[str, Any], extra: "Extra | None" = None
) -> None:
    """Make the study, write its folder, and say how it went. Exits with 1 if it went badly."""
    from homerange.cli.printing import print_summary, tell_of_groups, tell_of_rows
    from homerange.store.folder import write_results
    from homerange.store.staging import earlier_files

    saving = Saving.pick(given)
    earlier_files(Path(output), overwrite=saving.overwrite)
    study = plan()
    for note in study.run.notes:
        log.info(printable(note))
    written = write_results(study, output, saving, extra)
    tell_of_rows(study.run.rows_read, written.excluded["reason"])
    print_summary(written.ranges, study.run.levels)
    tell_of_groups(written.ranges)
    log.info(f"Results are in {printable(output)}.")
    failed = any(each.status == "failed" for each in written.ranges)
    if failed or not any(each.has_area for each in written.ranges):
        click.get_current_context().exit(1)
