"""The three views of the Compare page."""
