"""Print docs/reference.md from the commands' own declarations."""

import json
import subprocess
from collections.abc import Iterator
from typing import Any


def commands(usage: Any, words: list[str]) -> Iterator[tuple[str, Any]]:
    if not usage["sub_algorithms"]:
        yield " ".join(words), usage
    for member in usage["sub_algorithms"]:
        yield from commands(member, [*words, member["name"]])


def describe(argument: Any) -> str:
    text = str(argument["description"])
    if choices := argument.get("choices"):
        text += ". One of " + ", ".join(f"`{choice}`" for choice in choices)
    if "default" in argument and argument["type"] != "boolean":
        text += f". Default `{argument['default']}`"
    return text + (". Required" if argument["required"] else "")


def main() -> None:
    usage = json.loads(subprocess.check_output(["fewmap", "--json-usage"]))
    print("# Command reference\n")
    print("`make docs` writes this page from the commands' declarations. [Commands](commands.md) has examples.")
    shared: dict[tuple[str, str], list[str]] = {}
    for name, command in commands(usage, []):
        syntax = subprocess.check_output(["fewmap", *name.split(), "--help"], text=True).splitlines()[0]
        print(f"\n## {name}\n\n`{syntax.removeprefix('Usage: ')}`\n\n{command['description']}\n")
        print("| Option | Meaning |\n|---|---|")
        for argument in command["input_arguments"] + command["input_output_arguments"]:
            if argument["category"] == "Base":
                print(f"| `--{argument['name']}` | {describe(argument)} |")
            else:
                shared.setdefault((argument["name"], describe(argument)), []).append(name)
    print("\n## Further options\n\n| Option | Meaning | Commands |\n|---|---|---|")
    for (option, meaning), names in sorted(shared.items()):
        print(f"| `--{option}` | {meaning} | {', '.join(names)} |")


if __name__ == "__main__":
    main()
