"""Rain gauges and sensors."""
