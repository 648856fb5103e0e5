"""Help for the first hour with an adapter: templates, a check of the wiring, the JSON Schema."""
