"""Runs the command of each section of docs/speed.md, and replaces the section's table with the one that it prints."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/speed.md"
TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)


def update_section(section: str) -> str:
    command = re.search(r"^```sh\n(scripts/benchmark .*)\n```", section, re.MULTILINE)
    if command is None:
        return section
    print(command[1], flush=True)
    output = subprocess.run(command[1].split(), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    table = TABLE.search(output)
    if table is None:
        sys.exit(f"the command printed no table:\n{output}")
    return TABLE.sub(lambda _: table[0], section, count=1)


def main() -> None:
    sections = re.split(r"^(?=## )", PAGE.read_text(), flags=re.MULTILINE)
    for index, section in enumerate(sections):
        sections[index] = update_section(section)
        PAGE.write_text("".join(sections))


if __name__ == "__main__":
    main()
