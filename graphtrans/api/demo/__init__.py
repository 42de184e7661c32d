"""The demo: data/ is read by `source`, told in sentences by `text`, and written as real formats by `inputs`."""

from graphtrans.api.demo.building import build_demo

__all__ = ["build_demo"]
