"""The people, their templates and the event log, in one SQLite file."""
