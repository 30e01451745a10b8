"""The HTTP routes: the API, the pages and their files."""
