"""The queue that brings strangers together."""
