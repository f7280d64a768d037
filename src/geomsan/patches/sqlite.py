"""Gives each SQLite connection an authorizer, which hears what any statement is about to do."""

import functools
from collections.abc import Callable
from typing import Any


def watch_statements(
    sqlite3: Any, on_function: Callable[[str], None], on_attach: Callable[[], None]
) -> None:
    connect = sqlite3.connect

    def authorize(action: int, _: str | None, detail: str | None, *__: object) -> Any:
        if action == sqlite3.SQLITE_FUNCTION:
            on_function(str(detail).lower())
        elif action == sqlite3.SQLITE_ATTACH:
            on_attach()
        return sqlite3.SQLITE_OK

    @functools.wraps(connect)
    def connect_watched(*arguments: Any, **keywords: Any) -> Any:
        connection = connect(*arguments, **keywords)
        connection.set_authorizer(authorize)
        return connection

    sqlite3.connect = sqlite3.dbapi2.connect = connect_watched
