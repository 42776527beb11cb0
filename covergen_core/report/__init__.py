"""Results as JSON, Markdown, HTML and terminal text."""
