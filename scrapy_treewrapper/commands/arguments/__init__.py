"""The arguments that several subcommands share."""
