"""What the SSH door and the web door share. A guest of either is an ordinary peer on this machine."""
