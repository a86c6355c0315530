"""All that a front end needs of the table. No sockets and no cryptography load with it."""
