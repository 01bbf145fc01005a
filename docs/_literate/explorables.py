"""The data behind each explorable, computed by the library at build time."""

from typing import Any


def data(name: str) -> dict[str, Any]:
    return {}
