"""Django's sessions in the database, read with a prepared query because every request reads one."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from playground.core.prepared import first, prepared

_unexpired = prepared(lambda key, now: Session.objects.filter(session_key=key, expire_date__gt=now))


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = first(_unexpired(self.session_key, timezone.now())) if self.session_key else None
        if session is None:
            self._session_key = None
        return session
