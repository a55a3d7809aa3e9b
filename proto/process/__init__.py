"""What every server process has: its life cycle, its log, its timings and the data folder."""
