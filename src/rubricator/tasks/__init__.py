"""What users can train: one folder a task, with its protocol, methods, training and evaluation."""
