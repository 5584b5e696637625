"""Where live pictures come from: a camera, a stream or a file."""
