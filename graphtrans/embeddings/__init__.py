"""Word vectors: training, import, maps between languages, retrieval and senses."""
