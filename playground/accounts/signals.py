from django.dispatch import Signal

# Sent inside the transaction of the change, with `user`: the account that was deactivated, or None when public
# links were turned off.
access_withdrawn = Signal()
