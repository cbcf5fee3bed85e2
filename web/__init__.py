"""The archive in a browser, and as a JSON API."""

from typing import TYPE_CHECKING

from rootdex.analysis.exports import lazy_exports

if TYPE_CHECKING:
    from rootdex.web.app import create_app

__all__ = ["create_app"]
__getattr__ = lazy_exports(__name__, {"create_app": "app"})
