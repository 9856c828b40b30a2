"""Each user's webhooks: managing them, receiving deliveries, and delivering those that no upstream does."""
