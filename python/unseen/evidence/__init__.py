"""What is hashed and published, and its audit. It needs neither gRPC nor a database."""
