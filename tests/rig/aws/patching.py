"""Wraps one of moto's methods."""

from functools import wraps


def around(owner, name):
    """The decorated function takes the original method, and then its arguments."""

    def install(patch):
        original = getattr(owner, name)

        @wraps(original)
        def patched(*arguments, **options):
            return patch(original, *arguments, **options)

        setattr(owner, name, patched)

    return install
