"""The full-screen interface. Textual loads only when `run_app` is called."""
