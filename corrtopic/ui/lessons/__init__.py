"""The Learn page's lessons. Each has a TAB, a TITLE, an IDEA, a folded METHOD and `show`."""
