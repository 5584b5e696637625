"""Each route reads a request, calls a layer below, and answers with a view."""
