"""All SQL. Each subject has a module here with its own `migrations`, found when the store opens."""

from games.store.database import Db, Store

__all__ = ["Db", "Store"]
