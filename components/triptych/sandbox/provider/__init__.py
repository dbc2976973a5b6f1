"""One stand-in provider for AWS, GCP and Azure. The sandbox serves it to the engine; the mocks call it directly."""
