"""Follows games on video: `gate` picks frames, `trackers` turn them into log entries, `records` judge the log."""
