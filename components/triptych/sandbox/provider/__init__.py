"""The stand-in provider. The sandbox serves it to the engine, and the mocks call it directly."""
