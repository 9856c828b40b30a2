"""The Webhooks API, and the deliveries that it promises."""
