"""Step 3 of learning: each slot is described by a rule, and by rivals that lean on something else."""
