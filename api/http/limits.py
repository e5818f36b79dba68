"""What one request may hold. Python and the command line have no such limits."""

JSON_BYTES = 32 << 20
UPLOAD_BYTES = 512 << 20
TEXT_CHARACTERS = 1_000_000
SET_MEMBERS = 10_000
BATCH = 100_000
MATCH_ROWS = 10_000
MATRIX_CELLS = 1_000_000
MATRIX_CHARACTERS = 500_000_000
"""Each input's length, times the number of inputs that it is compared with."""
RESULTS = 1_000
ALIGNED_CONCEPTS = 50_000
UPLOAD_FILES = 100
IDLE_SECONDS = 75
"""From a connection, or its last answer, to the end of a request's headers."""
STALL_SECONDS = 30
SLOWEST_BYTES_A_SECOND = 1_000
"""Over a body, beyond its first `STALL_SECONDS`."""
LARGE_REQUESTS = 6
"""Running in one worker; and as many again of those that could have been jobs."""
OPEN_JOBS = 8
"""Waiting or running, in one worker."""
RUNNING_JOBS = 2
"""Beside one load, in one worker."""
ENDED_JOBS = 1_000
JOB_SECONDS = 24 * 3600
RESULT_SECONDS = 3600
RESULT_BYTES = 1 << 30
"""Over all the results that a server keeps."""
