"""What the server benchmarks share: pinned processes, the load generator, and Markdown output."""
