"""Who is in a class and what they handed in: downloads, rosters and gradebooks."""
