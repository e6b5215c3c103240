"""Where mail goes while no SMTP server is set: files that only the operator can open."""

import email
import email.policy
from email.message import EmailMessage as ParsedMessage
from typing import Any

from django.core.mail import EmailMessage
from django.db.models.signals import post_delete
from django.dispatch import receiver

from groupvote.outbox.models import Mail


def keep_in_mailbox(mail: Mail, message: EmailMessage) -> None:
    mail.mailbox_file.parent.mkdir(mode=0o700, exist_ok=True)
    mail.mailbox_file.write_bytes(message.message().as_bytes())


def read_html(mail: Mail) -> str:
    parsed = email.message_from_bytes(mail.mailbox_file.read_bytes(), policy=email.policy.default)
    body = parsed.get_body(["html"])
    assert isinstance(body, ParsedMessage)
    return str(body.get_content())


@receiver(post_delete, sender=Mail)
def _remove_file(instance: Mail, **_: Any) -> None:
    if instance.kept_locally:
        instance.mailbox_file.unlink(missing_ok=True)
