"""What a host should do with a chat message."""
