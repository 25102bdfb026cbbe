"""The layer that derives the losses of in-context learning from the model's definition."""
