"""A coding exercise's check must accept its solution, and reject its starter and a wrong answer."""

from .execution import Namespace, execute
from .pieces import ChapterError, Fence

ROLES = ["starter", "check", "solution", "wrong"]


def role(fence: Fence) -> str | None:
    return next((name for name in ROLES if name in fence.options), None)


def find_check(fence: Fence, fences: list[Fence]) -> Fence:
    """The check of the exercise that this block belongs to."""
    parts = [other for other in fences if role(other)]
    first = parts.index(fence) - ROLES.index(role(fence) or "")
    if [role(part) for part in parts[first : first + len(ROLES)]] != ROLES:
        raise ChapterError(f"An exercise has four blocks, in this order: {', '.join(ROLES)}.")
    return parts[first + 1]


def judge(fence: Fence, check: Fence, namespace: Namespace) -> None:
    """Try the check, on a copy of the namespace, against the answer that this block stands for."""
    attempt, objection = dict(namespace), None
    if role(fence) == "wrong":
        execute(fence.code, attempt)
    try:
        execute(check.code, attempt)
    except ChapterError as error:
        objection = error
    match role(fence):
        case "check" if not objection:
            raise ChapterError("This check accepts the unfinished starter.")
        case "solution" if objection:
            raise ChapterError(f"The check rejects this solution: {objection}")
        case "wrong" if not (objection and isinstance(objection.__cause__, AssertionError)):
            raise ChapterError(f"No assertion rejects this wrong answer. {objection or ''}")
