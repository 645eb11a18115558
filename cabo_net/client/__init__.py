"""A client's end of the protocol. `Client` is its logic, and `Connection` its thread."""
