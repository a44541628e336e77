"""Sharing people between terminals, through a NATS JetStream key-value bucket."""
