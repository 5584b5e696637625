"""Where live pictures come from: a webcam, a stream, a phone or a file."""
