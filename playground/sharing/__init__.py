"""Links that show one branch, and the file that holds one."""
