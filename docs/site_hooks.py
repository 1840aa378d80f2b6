"""What MkDocs needs in order to show the pages as other Markdown viewers do."""

import re


def on_page_content(html: str, **_: object) -> str:
    """Drops the backslash that keeps a bar line in code from ending a table's cell."""
    return re.sub(r"(?s)<td>.*?</td>", lambda cell: cell[0].replace("\\|", "|"), html)
