"""A Sphinx extension: show each widget's own arguments, which traitlets' `__new__` hides."""

import inspect
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.inspect import stringify_signature

from transformer_lib.viz.widget import Widget


def _signature(app: Sphinx, what: str, name: str, obj: Any, *_: Any) -> tuple[str, None] | None:
    if what != "class" or not issubclass(obj, Widget):
        return None
    signature = inspect.signature(obj.__init__)
    without_self = signature.replace(parameters=list(signature.parameters.values())[1:])
    return stringify_signature(without_self, show_annotation=False), None


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("autodoc-process-signature", _signature)
    return {"parallel_read_safe": True}
