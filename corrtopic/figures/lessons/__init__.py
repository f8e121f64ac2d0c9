"""The Learn page's pictures and sentences, a module a lesson."""
