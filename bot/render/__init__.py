"""Values to text: comments and reports."""
