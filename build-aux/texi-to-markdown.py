#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes the filter reference as Markdown. It knows only the Texinfo that the reference uses.

usage: texi-to-markdown.py <doc/filters.texi >doc/filters.md
"""

import re
import sys

CODE = ("code", "command", "file", "option", "samp", "ref")
COMMAND = re.compile(r"@(\w+)\{((?:[^{}]|\{[^{}]*\})*)\}")


def literal(text: str) -> str:
    return re.sub(r"@([@{}])", r"\1", COMMAND.sub(r"\2", text))


def inline(text: str) -> str:
    out = []
    pieces = COMMAND.split(text)
    for i in range(0, len(pieces), 3):
        if re.search(r"@\w", pieces[i]):
            sys.exit(f"texi-to-markdown: unknown command in: {text}")
        out.append(re.sub(r"[*_<|\[\\]", r"\\\g<0>", pieces[i]))
        if i + 1 < len(pieces):
            command, inside = pieces[i + 1 : i + 3]
            mark = {"var": "*", "strong": "**", **dict.fromkeys(CODE, "`")}[command]
            out.append(mark + literal(inside) + mark)
    return "".join(out)


class Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.sections: list[str] = []
        self._tables: list[str] = []  # the mark of the items of each one that is open
        self._paragraph: list[str] = []

    def add(self, text: str, outdent: int = 0) -> None:
        """Ends the paragraph first. Its lines are joined, as a command may span two."""
        paragraph, self._paragraph = self._paragraph, []
        if paragraph:
            self.add(inline(" ".join(paragraph)))
        self.lines.append(("  " * (len(self._tables) - outdent) + text).rstrip())

    def read(self, texinfo: str) -> None:
        lines = iter(texinfo.splitlines())
        for line in lines:
            command, _, rest = line.partition(" ")
            if command in ("@chapter", "@section"):
                self.add(("# " if command == "@chapter" else "## ") + rest)
                self.sections += [rest] * (command == "@section")
            elif command == "@example":
                self.add("")
                self.add("```sh")
                for code in iter(lines.__next__, "@end example"):
                    self.add(literal(code))
                self.add("```")
            elif command == "@multitable":
                self.add("")
                self.add("| Value | Result |")
                self.add("|---|---|")
                for row in iter(lines.__next__, "@end multitable"):
                    cells = row.removeprefix("@item ").split(" @tab ")
                    self.add("| " + " | ".join(map(inline, cells)) + " |")
                self.add("")
            elif command == "@table":
                self.add("")
                self._tables.append("**" if rest == "@strong" else "`")
            elif line == "@end table":
                self.add("")
                self._tables.pop()
            elif command == "@item":
                mark = self._tables[-1]
                self.add(f"- {mark}{literal(rest)}{mark}:", outdent=1)
            elif line.startswith("@c picture "):
                # FFmpeg's manual pages have no pictures, so to them this is a comment.
                name, _, caption = rest.removeprefix("picture ").partition(" ")
                self.add(f"![{caption}](pictures/{name}.png)<br>*{caption}.*")
            elif not line:
                self.add("")
            elif command != "@c":
                self._paragraph.append(line)
        self.add("")


def main() -> None:
    page = Page()
    page.read(sys.stdin.read())
    anchors = (
        re.sub(r"[^\w -]", "", s.lower()).replace(" ", "-") for s in page.sections
    )
    contents = " · ".join(f"[{s}](#{a})" for s, a in zip(page.sections, anchors))
    title, *body = page.lines
    notice = "<!-- Made from filters.texi by build-aux/texi-to-markdown.py. Edit that file. -->"
    text = "\n".join([notice, "", title, "", contents, "", *body])
    print(re.sub(r"\n{3,}", "\n\n", text).strip())


if __name__ == "__main__":
    main()
