"""What every screen is built from: a canvas of cells, the widgets that show one, and the app around them."""
