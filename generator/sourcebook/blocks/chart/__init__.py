"""The `chart` block."""

from sourcebook.blocks.chart.block import build

__all__ = ["build"]
