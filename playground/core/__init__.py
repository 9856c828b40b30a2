"""What every feature needs: secrets at rest, outbound clients, limits and the live layer."""
