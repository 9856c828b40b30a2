"""Pictures, sound, video and documents, made from nothing and labelled as simulated."""
