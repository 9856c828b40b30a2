"""Signing in through an OpenID Connect provider. Only `config` is imported unless one is configured."""
