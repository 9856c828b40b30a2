"""Try it: the prompts of a link's visitors."""
