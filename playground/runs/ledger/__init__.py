"""What runs cost, and the budgets that hold them back."""
