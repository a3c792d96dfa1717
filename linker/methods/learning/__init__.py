"""What the ranker and the spotter share: named features, and gradient descent."""
