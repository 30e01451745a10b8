"""The bundled games. They use only the public API and are found through entry points."""
