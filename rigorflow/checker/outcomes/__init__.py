"""Whether gradient descent reaches a global minimum, from enclosures and from landscapes with no list."""
