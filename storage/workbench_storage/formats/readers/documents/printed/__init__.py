"""From printed pages back to running text. A PDF knows only where each character stands."""
