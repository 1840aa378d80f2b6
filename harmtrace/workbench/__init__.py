"""The workbench of `harmtrace serve`. It needs the extra `app`.

The server keeps nothing of its users. Each request brings its whole tune or songbook, and a job in a worker
process answers it. A job is a function of the `Bench` and the request.
"""
