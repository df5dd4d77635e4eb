"""The two learners of the tree paper, as it describes them."""
