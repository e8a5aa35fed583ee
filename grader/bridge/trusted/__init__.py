"""The judge's side of the bridge: proxies for the student's objects, and the rules for them."""
