"""The pages, by capability. Each module that has a `router` is served."""
