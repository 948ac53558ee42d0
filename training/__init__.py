"""Synthetic pages, and the training of the shipped networks. Not installed with the product."""
