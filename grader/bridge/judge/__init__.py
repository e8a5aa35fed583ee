"""The judge's side of the bridge: stand-ins for the student's objects, and the rules for them."""
