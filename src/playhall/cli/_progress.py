"""Progress through many rooms, on standard error: a bar in a terminal, and ten lines elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


@contextmanager
def room_progress(title: str, unit: str = "rooms") -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the rooms done, and their number."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=None)

        def show(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if done and not console.is_terminal and 10 * done // total > 10 * (done - 1) // total:
                console.print(f"{done:,} of {total:,} {unit}", highlight=False)

        yield show
