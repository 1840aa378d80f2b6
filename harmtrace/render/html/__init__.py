"""Web pages and their fragments. Each module prepares the data for the template of the same name."""
