"""The screens away from the table: the menu and all that it leads to."""
