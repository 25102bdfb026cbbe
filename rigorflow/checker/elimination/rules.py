"""The rules of the layer `elimination`."""

from . import brackets, lists, reduction

RULES = (reduction.reduce, lists.critical_list, brackets.bracket)
