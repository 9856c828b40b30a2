from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    @property
    def is_administrator(self) -> bool:
        return self.is_superuser
