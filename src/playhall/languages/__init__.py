"""Catalogues of translations, as gettext PO files: finding marked text, and reading its translations."""
