"""Copies of a server's state: backups, restores, and the move to PostgreSQL.

A copy is always one SQLite file for each service, whatever store it came from or goes to. All of
them show the same instant, so a restored server is like one whose processes all died at once:
links between shards and login numbers agree without any repair.
"""
