"""HTML pages and fragments. Everything put into them is escaped, and they load nothing from elsewhere."""

from typing import Any

import jinja2
from markupsafe import Markup

from baselings.report import wording

_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("baselings.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=lambda value: wording.printable(value) if type(value) is str else value,
)
_environment.globals.update(
    points=wording.points, number=wording.number, closing_line=wording.closing_line, MARKS=wording.MARKS
)


def render(template: str, **values: Any) -> Markup:
    return Markup(_environment.get_template(template).render(values))
