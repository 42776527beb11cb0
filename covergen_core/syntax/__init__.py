"""Parsing and text handling. The only importer of tree-sitter."""
