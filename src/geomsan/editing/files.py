"""Changing the author's files. Edits are collected, sorted, checked for overlap, written once."""

import difflib
import json
import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from geomsan.cache import fingerprints
from geomsan.model.findings import Place
from geomsan.model.page import Page, Span, spliced
from geomsan.reading.corrections import lines_of
from geomsan.reading.tied.refills import Refill, are_consecutive
from geomsan.reading.tied.text import with_margin

_LINE_BREAK = re.compile(r"\r\n?|\n")
_HANGUL = re.compile("[가-힣\u1100-\u11ff]")
_NON_ASCII_ESCAPE = re.compile(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")
_CHANGED = "the file changed while geomsan worked; run the command again"


class CannotEdit(Exception):
    """Its message says why, for the author."""


class Edit(NamedTuple):
    """Offsets count the characters of the file as saved, with its BOM and line breaks."""

    file: File
    start: int
    end: int
    text: str


class File:
    """One file on disk, by however many names the pages know it."""

    def __init__(self, path: str, name: str) -> None:
        self.path, self.name = path, name
        with open(path, encoding="utf-8", newline="") as file:
            self.text = file.read()
        first = int(self.text.startswith("\ufeff"))
        self.line_starts = [first, *(match.end() for match in _LINE_BREAK.finditer(self.text))]
        self.plain = _LINE_BREAK.sub("\n", self.text[first:])
        self.line_break = found[0] if (found := _LINE_BREAK.search(self.text)) else "\n"
        self.fingerprint = fingerprints.content(path)
        self.escapes = self.text.isascii() and bool(_NON_ASCII_ESCAPE.search(self.text))

    def offset(self, place: Place) -> int:
        return self.line_starts[min(place.line, len(self.line_starts)) - 1] + place.column - 1

    def decoded(self, start: int, end: int, in_json: bool) -> str | None:
        if not in_json:
            return self.text[start:end]
        with suppress(ValueError):
            return str(json.loads(f'"{self.text[start:end]}"'))
        return None

    def encoded(self, new: str, start: int, end: int, in_json: bool) -> str:
        """`new` as this file would hold it there: with decomposed Hangul, or with escapes."""
        sample = self.decoded(start, end, in_json) or ""
        nearby = _HANGUL.search(sample) or _HANGUL.search(self.text, max(0, start - 200), end + 200)
        if nearby and nearby[0] < "가":
            new = re.sub("[가-힣]+", lambda run: unicodedata.normalize("NFD", run[0]), new)
        return json.dumps(new, ensure_ascii=self.escapes)[1:-1] if in_json else new

    def edited(self, edits: Iterable[Edit]) -> str:
        ordered = sorted({edit[1:] for edit in edits})
        if any(later[0] < earlier[1] for earlier, later in pairwise(ordered)):
            raise CannotEdit("two changes to the file overlap")
        return spliced(self.text, ordered)

    def diff(self, edits: Iterable[Edit]) -> str:
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", t) for t in (self.text, self.edited(edits)))
        lines = difflib.unified_diff(old, new, f"a/{self.name}", f"b/{self.name}", n=1)
        unended = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + unended for line in lines)

    def write(self, edits: Iterable[Edit]) -> None:
        try:
            self._replace(self.edited(edits).encode())
        except OSError as error:
            raise CannotEdit(f"the file cannot be written: {error.strerror}") from None

    def _replace(self, content: bytes) -> None:
        # Opening it for writing respects a read-only file, which a rename would not.
        with open(self.path, "r+b") as original:
            status = os.fstat(original.fileno())
            if original.read() != self.text.encode():
                raise CannotEdit(_CHANGED)
        handle, draft = tempfile.mkstemp(prefix=".geomsan-", dir=os.path.dirname(self.path))
        try:
            with open(handle, "wb") as file:
                with suppress(PermissionError, AttributeError):
                    os.chown(draft, status.st_uid, status.st_gid)
                shutil.copystat(self.path, draft)
                file.write(content)
                file.flush()
                os.fsync(handle)
            if fingerprints.content(self.path) != self.fingerprint:
                raise CannotEdit(_CHANGED)
            if status.st_nlink > 1:  # A rename would part it from its other names.
                self._overwrite(content, draft)
            else:
                os.replace(draft, self.path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(draft)

    def _overwrite(self, content: bytes, draft: str) -> None:
        """The draft has shown that the content fits, and is the copy to keep if all else fails."""
        old = self.text.encode()
        try:
            self._put(content[len(old) :], len(old))  # Claim the room before anything is lost.
        except OSError:
            os.truncate(self.path, len(old))
            raise
        try:
            self._put(content, 0)
            os.truncate(self.path, len(content))
        except OSError as error:
            try:
                self._put(old, 0)
                os.truncate(self.path, len(old))
            except OSError:
                os.rename(draft, kept := f"{draft}.saved")
                message = f"the file is partly written ({error.strerror}); all of it is in {kept}"
                raise CannotEdit(message) from None
            raise

    def _put(self, content: bytes, offset: int) -> None:
        with open(self.path, "r+b") as file:
            file.seek(offset)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


class Manuscript:
    """The files behind a site's pages."""

    def __init__(self, root: str, page_texts: Mapping[str, str]) -> None:
        """`page_texts` has each page's own file as it was when the page was read."""
        self.root, self.page_texts = root, page_texts
        self._identities: dict[str, object] = {}
        self._files: dict[object, File] = {}
        self._current: set[tuple[str, str]] = set()

    def identity(self, name: str) -> object:
        """The same for a file and for every link to it."""
        if name not in self._identities:
            self._identities[name] = name
            with suppress(OSError, ValueError):
                status = os.stat(os.path.join(self.root, name))
                self._identities[name] = status.st_dev, status.st_ino
        return self._identities[name]

    def spot(self, page: Page, offset: int) -> tuple[object, int, int]:
        """The same for a character, through whichever page it is seen."""
        place = page.source.place(offset)
        return self.identity(place.path), place.line, place.column

    def files_of(self, page: Page) -> set[object]:
        return set(map(self.identity, [page.path, *page.includes]))

    def verify(self, page: Page, span: Span) -> None:
        """Refuse unless the files hold this part of the page, letter for letter."""
        for line in lines_of(page, span):
            self.edit(page, line, "")

    def edit(self, page: Page, span: Span, new: str) -> Edit:
        """The edit that replaces a part of one of the page's lines."""
        first, last = map(page.source.place, span)
        file = self._file(page, first.path)
        start, end, in_json = file.offset(first), file.offset(last), first.cell > 0
        old = file.decoded(start, end, in_json)
        if old is None or unicodedata.normalize("NFC", old) != page.source.text[slice(*span)]:
            raise CannotEdit("a plugin wrote or changed this text, so the file does not hold it")
        return Edit(file, start, end, file.encoded(new, start, end, in_json))

    def refill(self, page: Page, whole: Span, made: Refill) -> tuple[Edit, ...]:
        """The edits that change whole lines, with the file's own margin and line breaks."""
        source = page.source
        if not are_consecutive(page, whole):
            raise CannotEdit("its lines do not stand together in one file")
        self.verify(page, whole)
        first, last = map(source.place, made.margin)
        file, in_json = self._file(page, first.path), first.cell > 0
        line_start = file.line_starts[last.line - 1]
        if in_json:
            margin, lead = (
                source.text[slice(*made.margin)],
                file.text[line_start : file.offset(first)],
            )
            # Jupyter saves each line as a string of its own.
            line_break = rf'\n",{file.line_break}{lead}' if lead.strip() == '"' else r"\n"
        else:
            margin, line_break = file.text[line_start : file.offset(last)], file.line_break
        edits = []
        for span, text in made.parts:
            start, end = (file.offset(source.place(offset)) for offset in span)
            lines = with_margin(text, margin).split("\n")
            new = line_break.join(file.encoded(line, start, start, in_json) for line in lines)
            edits.append(Edit(file, start, end, new))
        return tuple(edits)

    def _file(self, page: Page, name: str) -> File:
        identity = self.identity(name)
        if identity not in self._files:
            try:
                self._files[identity] = File(os.path.realpath(os.path.join(self.root, name)), name)
            except FileNotFoundError:
                raise CannotEdit("this page is generated, and has no file") from None
            except OSError, UnicodeDecodeError:
                raise CannotEdit("the file cannot be read as UTF-8") from None
        file = self._files[identity]
        if (page.path, name) not in self._current:
            if name == page.path:
                is_current = self.page_texts[name] == file.plain
            else:
                is_current = page.includes.get(name, file.fingerprint) == file.fingerprint
            if not is_current:
                raise CannotEdit(_CHANGED)
            self._current.add((page.path, name))
        return file
