"""The search of `descent`: a step size for gradient descent, and where it ends."""
