"""Time whole commands, from disk to disk, and write the tables of docs/performance.md."""

import argparse
from pathlib import Path

from bench import rivals, wide
from bench.harness import Setting


def main() -> None:
    parts = {"networks": rivals.networks, "others": rivals.others, "interfaces": wide.interfaces, "inputs": wide.inputs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True, help="for inputs, which are kept, and the tables")
    parser.add_argument("--python", type=Path, required=True, help="of the peers' environment")
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    setting = Setting(options.data.resolve(), options.folder.resolve(), options.python.absolute(), options.runs)
    setting.folder.mkdir(parents=True, exist_ok=True)
    for name in [options.only] if options.only else parts:
        with (setting.folder / f"{name}.md").open("w") as table:
            for number, cells in enumerate(parts[name](setting)):
                line = "| " + " | ".join(cells) + " |" + ("" if number else "\n" + "|---" * len(cells) + "|")
                print(line, file=table)
                print(line, flush=True)


if __name__ == "__main__":
    main()
