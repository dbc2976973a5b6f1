"""The manual's pages, and their fenced blocks."""

import re

from tests.support import ROOT

README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [README, *MANUAL]


def fences(page):
    """Gives the language and the text of each block, in order."""
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [text for each, text in fences(page) if each == language]


def file_named_by(block):
    """Gives the path in a block's first line, if that line is a comment such as `# stacks/Pulumi.aws.yaml`."""
    match = re.match(r" ?# ([\w./-]+\.\w+)\n", block)
    return match and match[1]
