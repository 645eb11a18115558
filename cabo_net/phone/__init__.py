"""The front end in a browser. Its viewers run in the host, which serves them as pages."""
