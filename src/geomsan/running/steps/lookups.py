"""Recognises a tie that only looks plain values up, so that large data need not be compared."""

import ast
import re
from typing import Any

_CALL = re.compile(r"\w(?<!\blen)\(")
_SCALARS = (int, float, bool, str)
_CONTAINERS = (list, tuple, dict, frozendict)  # Not a subclass, which may act when it is read.
_SYNTAX = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare)
_SYNTAX_LEAVES = (ast.operator, ast.unaryop, ast.boolop, ast.cmpop)


def is_lookup(expression: str, scope: dict[str, Any]) -> bool:
    if _CALL.search(expression):  # Quicker than parsing it.
        return False
    try:
        return _is_scalar(ast.parse(expression, mode="eval").body, scope)
    except LookupError, TypeError, RecursionError:
        return False


def _is_scalar(node: ast.AST, scope: dict[str, Any]) -> bool:
    match node:
        case ast.Call(ast.Name("len"), [argument], []) if "len" not in scope:
            return type(_stored(argument, scope)) in (*_CONTAINERS, set, str)
    if isinstance(node, _SYNTAX + _SYNTAX_LEAVES):
        return all(_is_scalar(part, scope) for part in ast.iter_child_nodes(node))
    return type(_stored(node, scope)) in _SCALARS


def _stored(node: ast.AST, scope: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return -number
        case ast.Name(name):
            return scope[name]
        case ast.Subscript(owner, index):
            container, key = _stored(owner, scope), _stored(index, scope)
            if type(container) in _CONTAINERS and type(key) in _SCALARS:
                return container[key]
    raise LookupError
