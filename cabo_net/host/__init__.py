"""The host's end of the protocol. `Table` is its logic, and `Host` the loop that runs it."""
