"""Serves gaps, gate and preflight to coding agents, over MCP."""
