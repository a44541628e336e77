"""Where decisions go: a relay, an access panel and an MQTT broker."""
