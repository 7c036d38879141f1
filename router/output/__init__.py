"""What a generation engine should produce for a prompt."""
