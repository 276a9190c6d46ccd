"""What a command is given, and the parts from which `arguments` declares each command with click."""

from collections.abc import Sequence
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import click

LARGEST = 2**32 - 1


class Options(SimpleNamespace):
    """A command's arguments and flags, as attributes under the names that `arguments` gives them."""


class Count(click.types.IntParamType):
    """A whole number that fits the protos."""

    name = "number"

    def __init__(self, least: int = 0) -> None:
        self.least = least

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        number: int = super().convert(value, param, ctx)
        if not self.least <= number <= LARGEST:
            self.fail(f"{value} is not from {self.least} to the limit of {LARGEST}", param, ctx)
        return number


class Percent(click.types.FloatParamType):
    name = "percent"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        bare: Any = str(value).removesuffix("%")
        number: float = super().convert(bare, param, ctx)
        if not 0 <= number <= 100:
            self.fail(f"{value} is not from 0 to 100", param, ctx)
        return number


def argument(name: str, metavar: str = "", **settings: Any) -> click.Argument:
    return click.Argument([name], metavar=metavar or None, **settings)


def option(names: str, metavar: str | None, help: str, **settings: Any) -> click.Option:
    """`names` is the flag, and then the attribute's name if that differs: "-n limit"."""
    return click.Option(names.split(), metavar=metavar, help=help, **settings)


def choice(names: str, choices: str, help: str, **settings: Any) -> click.Option:
    return option(names, None, help, type=click.Choice(choices.split()), **settings)


def switch(names: str, help: str) -> click.Option:
    return option(names, None, help, is_flag=True)


class Command(click.Command):
    """Runs `module.function` of this package with its `Options`. The module is imported only then."""

    allow_extra_args = True

    def __init__(self, name: str, run: str, summary: str, parameters: Sequence[click.Parameter]) -> None:
        super().__init__(name, params=list(parameters), short_help=summary, help=f"{summary[0].upper()}{summary[1:]}.")
        self._run = run

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.args:
            extra = " ".join(ctx.args)
            ctx.fail(f"unexpected arguments: {extra}; put a sentence or a meaning in quotes, as one argument")
        before_the_command = {name: value for name, value in ctx.find_root().params.items() if not ctx.params.get(name)}
        module, function = self._run.split(".")
        run = getattr(import_module(f"{__package__}.{module}"), function)
        return run(Options(**ctx.params | before_the_command))
