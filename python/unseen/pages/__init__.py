"""The pages that `serve --http` and `view` show in a browser."""

from unseen.pages.site import Pages

__all__ = ["Pages"]
