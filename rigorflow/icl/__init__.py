"""All that is special to the paper's model."""
