"""The long-running process: web, scheduler, MQTT and delivery."""
