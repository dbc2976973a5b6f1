"""Lays out `--help`. Typer's own cuts descriptions short, and shows Python's types and braces for arguments."""

from itertools import groupby
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        names = (_name(each) if each.required else f"[{_name(each)}]" for each in self._arguments())
        return ["[OPTIONS]", *names]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = {_name(each): each.help for each in self._arguments() if each.help}
        options = (each for each in self.get_params(ctx) if not isinstance(each, TyperArgument))
        records = list(filter(None, (each.get_help_record(ctx) for each in options)))
        for title, rows in (("Arguments", list(arguments.items())), ("Options", records)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _arguments(self) -> list[TyperArgument]:
        return [each for each in self.params if isinstance(each, TyperArgument)]


class Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Lists each command's first sentence, whole, under the heading that it was added with."""
        width = max(map(len, self.commands))
        by_heading = sorted(self.commands.items(), key=lambda item: self._place(item[1]))
        for heading, commands in groupby(by_heading, key=lambda item: _heading(item[1])):
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _first_sentence(each)) for name, each in commands])

    def _place(self, command: object) -> int:
        return list(map(_heading, self.commands.values())).index(_heading(command))


def _name(argument: TyperArgument) -> str:
    return argument.metavar or str(argument.name).upper()


def _heading(command: object) -> str:
    heading = getattr(command, "rich_help_panel", None)
    return heading if isinstance(heading, str) else "Commands"


def _first_sentence(command: Any) -> str:
    return " ".join(command.help.split()).partition(". ")[0].removesuffix(".") + "."
