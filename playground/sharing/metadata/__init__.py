"""Taking out of a file what says where, when and by whom it was made."""
