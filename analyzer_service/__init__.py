"""HTTP and policy: the service around `recognizers` and `models`."""
