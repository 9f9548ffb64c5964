"""Turns the log messages and exceptions of MkDocs, its theme and plugins into diagnostics."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from sys import maxsize

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.spans import Span

_HINT = "this comes from MkDocs, its theme or another plugin; `mkdocs build -v` says more"


@contextmanager
def mkdocs_messages(span: Span, log: Log) -> Iterator[None]:
    """Logs their messages, and raises any exception of theirs as a Problem."""
    logger, buffer = logging.getLogger("mkdocs"), BufferingHandler(maxsize)
    propagates, logger.propagate = logger.propagate, False
    logger.addHandler(buffer)

    def said(*levels: int) -> list[str]:
        return [record.getMessage() for record in buffer.buffer if record.levelno in levels]

    try:
        yield
    except Problem:
        raise
    except Exception as error:
        # Prefer the error that MkDocs logged before raising, because it names the page.
        message = "; ".join(said(logging.ERROR)) or f"{type(error).__name__}: {error}"
        raise Problem("mkdocs", message, _HINT, span) from None
    else:
        for message in said(logging.ERROR, logging.CRITICAL):
            log.error("mkdocs", span, message, _HINT)
    finally:
        for message in said(logging.WARNING):
            log.warning("mkdocs", span, message, _HINT)
        logger.removeHandler(buffer)
        logger.propagate = propagates
