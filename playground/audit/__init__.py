"""The record of changes to membership, keys and sharing."""
