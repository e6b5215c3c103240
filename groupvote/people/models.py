from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from groupvote.people.addresses import NAME_LENGTH, name_from_address
from groupvote.people.tastes import HasTastes


class PersonManager(BaseUserManager["Person"]):
    def for_address(self, email: str) -> "Person":
        return self.get_or_create(email=email.lower())[0]

    def for_addresses(self, emails: list[str]) -> dict[str, "Person"]:
        """Everyone with these lower-case addresses, made if need be."""
        known = self.in_bulk(emails, field_name="email")
        if missing := [email for email in emails if email not in known]:
            self.bulk_create([Person(email=email) for email in missing], ignore_conflicts=True)
            known |= self.in_bulk(missing, field_name="email")
        return known


class Person(AbstractBaseUser, PermissionsMixin, HasTastes):
    """Anyone the app knows. Being invited makes a Person; signing in makes it an account."""

    # Null, not blank: many people join by share link with no address, and addresses are unique.
    email = models.EmailField(unique=True, null=True, blank=True)
    password = models.CharField(max_length=128, default="!", editable=False)  # Always unusable.
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    locale = models.CharField(max_length=12, blank=True)
    confirmed_at = models.DateTimeField(null=True, blank=True, help_text="When they signed up.")
    unsubscribed = models.BooleanField(default=False, help_text="Gets no mail about any event.")
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[PersonManager] = PersonManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        verbose_name_plural = "people"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(email=Lower("email")), name="person_email_lower_case"
            )
        ]

    def __str__(self) -> str:
        return self.email or f"Guest {self.pk}"

    def clean(self) -> None:
        self.email = self.email.lower() if self.email else None

    @property
    def display_name(self) -> str:
        return self.name or name_from_address(self.email or "")


class ApiToken(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"API token {self.pk}"


class AdminLink(models.Model):
    """A link, printed in the operator's terminal, that signs in as an admin once."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    person = models.ForeignKey(
        Person, models.CASCADE, null=True, help_text="Empty if the holder gives their address."
    )
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Admin link {self.pk}"
