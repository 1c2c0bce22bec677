# The relay.
