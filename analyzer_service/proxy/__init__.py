"""The proxy: protect and restore around a call to a provider."""
