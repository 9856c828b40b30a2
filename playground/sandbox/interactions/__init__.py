"""The Interactions API. A create plans every event and its time at once; the rest is reading that plan by the clock."""
