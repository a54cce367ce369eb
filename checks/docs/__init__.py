"""Facts about Markdown: tables, and the phrases for rank, dtype and product."""
