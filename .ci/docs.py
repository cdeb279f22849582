"""Runs the commands in the `console` blocks of Markdown files, and compares their output.

A command starts with `$ ` and goes on over lines that start with two spaces. The lines up to the
next command are what it must print.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*\n(?:  .*\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)


def main(pages: list[str]) -> int:
    passed = failed = 0
    for page in pages:
        for block in BLOCK.findall(Path(page).read_text()):
            for command, expected in COMMAND.findall(block):
                shell = ["bash", "-o", "pipefail", "-c", command]
                run = subprocess.run(shell, capture_output=True, text=True, timeout=60)
                if run.returncode == 0 and run.stdout == expected:
                    passed += 1
                else:
                    failed += 1
                    print(f"{page}: {command}printed:\n{run.stdout}{run.stderr}")
    print(f"docs: {passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
