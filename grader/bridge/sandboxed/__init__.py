"""The sandbox's side of the bridge. Student code can change all of it, so none is trusted."""
