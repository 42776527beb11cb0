"""JavaScript's and TypeScript's part in `probe`."""
