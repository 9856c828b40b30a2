import re


def fenced(code: str, language: str) -> str:
    """A Markdown code block that no backticks in the code can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return "\n".join([fence + language, code.strip("\n"), fence])
