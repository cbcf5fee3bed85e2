"""Results as tables, a plot and an HTML page."""

from rootdex.classifier.experiments.reports import tables

__all__ = ["tables"]
