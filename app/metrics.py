"""What `/metrics` reports."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)

TABLES = Gauge("paizhuo_tables", "Tables in memory")
STREAMS = Gauge("paizhuo_streams", "Open streams and waiting long polls")
STALLED_STREAMS = Counter("paizhuo_stalled_streams", "Streams dropped because their reader stalled")
ACTIONS = Counter("paizhuo_actions", "Committed actions of players, bots and clocks")
COMMIT_SECONDS = Histogram("paizhuo_commit_seconds", "Time taken by each group commit", buckets=_SECONDS)
FAILED_COMMITS = Counter("paizhuo_failed_commits", "Group commits that failed")
PASSED_REQUESTS = Counter("paizhuo_passed_requests", "Requests and streams passed to a table's owner")
LOOP_LAG_SECONDS = Histogram("paizhuo_event_loop_lag_seconds", "How late a timer runs", buckets=_SECONDS)
