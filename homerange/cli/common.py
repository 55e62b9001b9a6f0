"""What the commands share: flags made from the option sets, messages and exit statuses."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from typing import Any

import click

from homerange.cli.messages import log, printable
from homerange.core.errors import InputError
from homerange.core.paths import spelled
from homerange.options.commands import COMMANDS, UNUSED, section_of
from homerange.options.estimating import Running
from homerange.options.fields import Options, flag
from homerange.options.saving import Saving
from homerange.version import __version__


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

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [spelled(word) for word in args])

    def invoke(self, ctx: click.Context) -> Any:
        quiet, verbose = ctx.params.pop("quiet"), ctx.params.pop("verbose")
        ctx.params["progress"] = not quiet
        if ctx.params.pop("no_stays", False):
            if isinstance(ctx.params["stays"], str):
                raise Refusal("--stays and --no-stays contradict each other. Leave one out.")
            ctx.params["stays"] = False
        handler = logging.StreamHandler()
        log.setLevel("DEBUG" if verbose else "WARNING" if quiet else "INFO")
        log.addHandler(handler)
        try:
            with _workers(ctx):
                return super().invoke(ctx)
        except InputError as error:
            raise Refusal(printable(error.for_terminal)) from None
        except MemoryError:
            raise Refusal(
                "The machine ran out of memory. Split the input, or give a larger --cell-size."
            ) from None
        except PermissionError as error:
            from homerange.reading.formats.files import forbidden

            raise Refusal(printable(forbidden(error).for_terminal)) from None
        except KeyboardInterrupt:
            ctx.exit(130)
        finally:
            log.removeHandler(handler)


def _workers(ctx: click.Context) -> AbstractContextManager[None]:
    """A new process spends a second on imports, which a worker can spend on its own."""
    running = Running.pick(ctx.params)
    if running.scheduler or running.jobs == 1 or "output" not in ctx.params or ctx.obj != "process":
        return nullcontext()
    from homerange.run.pool import head_start

    return head_start("homerange.store.commands", running.jobs)


def command(
    name: str, sets: Sequence[type[Options]] | None = None
) -> Callable[[Any], click.Command]:
    """Make a function of `files`, `output` and the options' keywords into a command."""
    sets = sets or COMMANDS[name]
    folder = click.Option(
        ["-o", "--output"],
        default="results",
        metavar="DIR",
        help="The results folder.",
        show_default=True,
    )
    general = [
        click.Argument(["files"], nargs=-1, required=True, metavar="FILE..."),
        *[folder] * (Saving in sets),
        click.Option(["-q", "--quiet"], is_flag=True, help="Say only what went wrong."),
        click.Option(
            ["-v", "--verbose"], is_flag=True, help="Also print the traceback of any fault."
        ),
    ]
    flags = [each for options in sets for each in _flags(options)]
    flags = [each for each in flags if each.name not in UNUSED.get(name, ())]

    def decorate(function: Any) -> click.Command:
        made = click.command(name, cls=Command, params=[*general, *flags])(function)
        return click.version_option(__version__, prog_name="homerange")(made)

    return decorate


def _flags(options: type[Options]) -> Iterator[Flag]:
    for item in fields(options):
        name, default, help = flag(item.name), item.default, item.metadata["help"]
        if not help:
            continue
        if isinstance(default, bool) and (metavar := item.metadata["metavar"]):
            # It is on unless it is turned off, and may be given a value.
            made = Flag(
                [name],
                metavar=metavar,
                help=help,
                is_flag=False,
                flag_value=True,
                type=click.UNPROCESSED,
            )
            yield Flag([flag("no_" + item.name)], is_flag=True, hidden=True)
        elif isinstance(default, bool):
            names = f"{name}/{flag('no_' + item.name)}" if default else name
            made = Flag([names], is_flag=True, default=default, help=help)
        else:
            shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
            help += f" Default: {shown}." if shown and "Default:" not in help else ""
            made = Flag([name], metavar=item.metadata["metavar"], help=help)
        made.section = section_of(options)
        yield made
