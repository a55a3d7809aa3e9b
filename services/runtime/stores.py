"""Opens the store that the settings name."""

from proto.settings import Settings
from services.runtime.database import Database
from services.runtime.sqlite import Sqlite


def connect(settings: Settings, service: str) -> Database:
    if settings.database_url:
        from services.runtime.postgres import Postgres  # psycopg is optional, and slow to import

        return Postgres(settings, service)
    return Sqlite(settings.data / f"{service}.db", fsync=settings.fsync)
