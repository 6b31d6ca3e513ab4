"""Text that several tests use, or take apart."""

import re

MATH_ERROR = b"/usr/include/c++/12/cmath:45:15: fatal error: 'math.h' file not found\n"


def outside_fences(markdown: str) -> str:
    return re.sub(r"(?ms)^(`{3,})\w+\n.*?^ {0,3}\1`* *$", "", markdown)
