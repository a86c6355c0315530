"""Games on disk: the games folder, and verifying and replaying records."""
