"""What all training and evaluation share, the training of the shipped networks, and the document generator."""
