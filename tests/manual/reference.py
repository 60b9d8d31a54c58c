"""Compiles, runs and checks the examples of the reference, and generates its index.

An example is a `cpp` block, and the `text` block after it is its output. One that is an expression is a pipe, whose
preview is printed. `$ cat FILE` in a `console` block gives it an input. The `cpp` block of the index precedes all.
"""

import argparse
import difflib
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INDEX = ROOT / "docs/reference/README.md"
INDEX_HEADING = "## Index\n"
INPUT = re.compile(r"```console\n(.*?)```", re.DOTALL)
EXAMPLE = re.compile(r"(?P<inputs>```console\n[^`]*```\n\n)?```cpp\n(?P<code>[^`]*)```\n(\n```text\n.*?```\n)?", re.DOTALL)
ENTRY_NAMES = re.compile(r"^(?:### (.*)|\| (`[^|]*`) \|.*)$", re.MULTILINE)
MAIN = """
int main(int, char** argv) try {
  examples.at(argv[1])();
} catch (sluice::error const& failure) {
  std::cout << "error: " << failure.what() << '\\n';
}
"""


def list_pages() -> list[Path]:
    """The pages in the order in which the index links them."""
    names = re.findall(r"\]\((\w+\.md)\)", INDEX.read_text().partition(INDEX_HEADING)[0])
    if unlisted := {page.name for page in INDEX.parent.glob("*.md")} - {*names, INDEX.name}:
        sys.exit(f"{INDEX} has no link to {', '.join(unlisted)}")
    return [INDEX.parent / name for name in dict.fromkeys(names)]


def get_line_number(example: re.Match[str]) -> int:
    return example.string.count("\n", 0, example.start("code")) + 1


def generate_program() -> str:
    prelude = next(EXAMPLE.finditer(INDEX.read_text()))["code"]
    parts = ["#include <iostream>\n#include <map>\n", prelude, "std::map<std::string, void (*)()> const examples{"]
    for page in list_pages():
        for index, example in enumerate(EXAMPLE.finditer(page.read_text())):
            code = example["code"]
            definitions, _, body = code.rpartition("\n};\n\n")
            location = f'\n#line {get_line_number(example)} "{page}"\n'
            if definitions:  # A local class can have no template as a member.
                parts.insert(2, f"{location}{definitions}\n}};\n")
            statements = body if re.search(r"[;}]\n$", body) else f"std::cout << preview({body});"
            parts.append(f'{{"{page.stem}/{index}", [] {{{location}{statements}}}}},\n')
    return "".join([*parts, "};\n", MAIN])


def run_example(program: Path, name: str, inputs: str) -> str:
    with tempfile.TemporaryDirectory() as directory:
        for file in "".join(INPUT.findall(inputs)).split("$ cat ")[1:]:
            relative_path, _, content = file.partition("\n")
            path = Path(directory, relative_path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
        return subprocess.run([program, name], cwd=directory, check=True, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT).stdout


def insert_outputs(page: Path, program: Path) -> str:
    indices = iter(range(sys.maxsize))

    def replace_output(example: re.Match[str]) -> str:
        output = run_example(program, f"{page.stem}/{next(indices)}", example["inputs"] or "")
        if not output:
            sys.exit(f"{page}:{get_line_number(example)}: the example prints nothing")
        return f"{example['inputs'] or ''}```cpp\n{example['code']}```\n\n```text\n{output}```\n"

    return EXAMPLE.sub(replace_output, page.read_text())


def list_entries(page: Path) -> Iterator[tuple[str, str]]:
    """Each name in a heading or in the first column of a table, with the anchor of its heading."""
    anchor = ""
    for heading, cell in ENTRY_NAMES.findall(page.read_text()):
        if heading:
            anchor = re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
        for name in re.findall(r"`([\w.:]+)[^`]*`", heading or cell):
            yield name, anchor


def generate_index() -> str:
    lines = [INDEX.read_text().partition(INDEX_HEADING)[0] + INDEX_HEADING]
    for page in list_pages():
        title = page.read_text().partition("\n")[0].removeprefix("# ")
        headings = " ".join(re.findall(r"^### .*", page.read_text(), re.MULTILINE))
        links = {name: f"[`{name}`]({page.name}#{anchor})" for name, anchor in reversed(list(list_entries(page)))
                 if f"`{name}`" in headings}
        lines.append(f"**{title}:** {', '.join(links[name] for name in sorted(links, key=str.lower))}\n")
    return "\n".join(lines)


def list_public_names(compiler: list[str]) -> set[str]:
    """The members of namespace `sluice`, from Clang's code completion."""
    prelude = next(EXAMPLE.finditer(INDEX.read_text()))["code"]
    source = "".join(re.findall(r"#include .*\n", prelude)) + "auto name = sluice::"
    position = f"-:{source.count(chr(10)) + 1}:{len(source.splitlines()[-1]) + 1}"
    completions = subprocess.run([*compiler, "-std=c++23", "-DSLUICE_LINKS_RUNTIME", "-I", ROOT / "include", "-fsyntax-only", "-Xclang",
                                  f"-code-completion-at={position}", "-x", "c++", "-"], input=source, text=True, capture_output=True).stdout
    names = set(re.findall(r"^COMPLETION: (?!operator)(\w+) ", completions, re.MULTILINE))
    if "group_by" not in names:
        sys.exit(f"{compiler[0]} lists no names")
    return names - {"detail", "literals"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["generate", "check", "update", "check-names"])
    parser.add_argument("argument", help="the source file to generate, the program made from it, or Clang's command")
    arguments = parser.parse_args()
    if arguments.action == "generate":
        Path(arguments.argument).write_text(generate_program())
        return
    if arguments.action == "check-names":
        documented = {name for page in list_pages() for name, _ in list_entries(page)}
        missing = list_public_names(shlex.split(arguments.argument)) - documented
        sys.exit(f"The reference has no entry for {', '.join(sorted(missing))}" if missing else 0)
    program = Path(arguments.argument).resolve()
    expected = {page: insert_outputs(page, program) for page in list_pages()} | {INDEX: generate_index()}
    differences: list[str] = []
    for page, text in expected.items():
        if arguments.action == "update":
            page.write_text(text)
        differences += difflib.unified_diff(page.read_text().splitlines(True), text.splitlines(True), str(page), "actual")
    sys.exit("".join(differences) or 0)


if __name__ == "__main__":
    main()
