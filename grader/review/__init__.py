"""From the automatic score to the final one: pairs and groups, the review sheet, lateness."""
