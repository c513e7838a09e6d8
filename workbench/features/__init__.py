"""Everything a user can ask for.

Each area lists its features in FEATURES, as "module.function", so that a command imports only its
own module.
"""
