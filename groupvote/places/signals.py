from django.dispatch import Signal

# Sent with `place_ids`, inside the transaction that changed those places' details.
places_changed = Signal()
