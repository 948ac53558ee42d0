"""What each stamp is, and what it says."""
