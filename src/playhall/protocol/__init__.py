"""The wire messages, and the schemas and TypeScript types made from declarations."""
