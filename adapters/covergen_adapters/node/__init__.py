"""What the runners of JavaScript and TypeScript packages share."""
