"""Running the service: health, metrics, logs, the OpenAPI document and the playground."""
