"""The warehouse: its study file, connections, transactions, cache and export. `connect` is the way in from Python."""

from lexalign.warehouse.api import Warehouse, connect
from lexalign.warehouse.errors import LexalignError

__all__ = ["LexalignError", "Warehouse", "connect"]
