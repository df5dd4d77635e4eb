"""What the subcommands print or write for people to read."""
