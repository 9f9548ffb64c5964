"""Writes the site's files that do not go through MkDocs.

One process does it. Forked workers would copy each object that they read, which costs nearly as
much time as they save, and doubles the memory.
"""

import os
from collections.abc import Sequence

from sourcebook.base.diagnostics import Log
from sourcebook.base.progress import Progress
from sourcebook.base.spans import Span
from sourcebook.site.site import Job


def write_all(jobs: Sequence[Job], folder: str, log: Log, progress: Progress) -> None:
    for done, job in enumerate(jobs):
        progress("Writing", done, len(jobs))
        with log.catching(Span("templates")):
            for path, pieces in job():
                location = f"{folder}/{path}"
                os.makedirs(location.rpartition("/")[0], exist_ok=True)
                with open(location, "wb") as file:
                    file.writelines(pieces)
