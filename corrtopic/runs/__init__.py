"""The run file, workspaces and background jobs."""
