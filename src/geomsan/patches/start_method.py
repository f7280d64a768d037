"""Gives `multiprocessing` a default start method, and leaves the choice to the author."""

import multiprocessing
import os


def prefer_fork() -> None:
    """A pool can only find a block's functions in a copy of this process."""
    if hasattr(os, "fork"):
        shared = vars(multiprocessing.context)["_default_context"]
        shared._default_context = multiprocessing.get_context("fork")
    choose(None)


def chosen() -> str | None:
    return multiprocessing.get_start_method(allow_none=True)


def choose(method: str | None) -> None:
    """Starting a process, or being started as one, counts as a choice. This takes it back."""
    multiprocessing.set_start_method(method, force=True)
