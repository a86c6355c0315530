"""The SSH door: one ordinary client for each guest."""

import warnings

# On import asyncssh names old algorithms, which `cryptography` warns of on the host's screen.
warnings.filterwarnings("ignore", message=".*deprecated", module=r"asyncssh\.")

__all__: list[str] = []
