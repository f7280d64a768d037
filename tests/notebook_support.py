"""Notebooks as their editors save them."""

import json
import sys
import textwrap

PLUGINS = ["geomsan", "mkdocs-jupyter"]


def cell(kind, source, tags=(), **fields):
    metadata = {"tags": list(tags)} if tags else {}
    source = textwrap.dedent(source).removeprefix("\n").rstrip()
    return {"cell_type": kind, "metadata": metadata, "source": source} | fields


def prose(source, tags=(), **fields):
    return cell("markdown", source, tags, **fields)


def code(source, tags=(), **fields):
    return cell("code", source, tags, **{"execution_count": None, "outputs": []} | fields)


def notebook(*cells, editor="jupyter", kernel="python3", language="python"):
    if editor in ("jupyter", "vscode", "colab"):
        cells = [one | {"source": one["source"].splitlines(keepends=True)} for one in cells]
    kernelspec = {"name": kernel, "display_name": kernel, "language": language}
    document = {
        "cells": cells,
        "metadata": {"kernelspec": kernelspec},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return EDITORS[editor](document)


def install_kernel(project, name, python=sys.executable, **fields):
    launch = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": launch, "display_name": name, "language": "python"} | fields
    project.write({f"jupyter/kernels/{name}/kernel.json": json.dumps(spec)})
    project.env["JUPYTER_PATH"] = str(project.root / "jupyter")


EDITORS = {
    "jupyter": lambda nb: json.dumps(nb, indent=1, ensure_ascii=False, sort_keys=True) + "\n",
    "vscode": lambda nb: json.dumps(nb, indent=4, ensure_ascii=False).replace("\n", "\r\n"),
    "colab": lambda nb: json.dumps(dict(reversed(nb.items())), indent=2),
    "one-line": lambda nb: json.dumps(nb, separators=(",", ":")).replace("/", "\\/"),
    "strings": lambda nb: "\ufeff" + json.dumps(nb, indent=1, ensure_ascii=False),
}
