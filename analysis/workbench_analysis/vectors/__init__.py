"""Words and documents as vectors: weighting, reduction, neighbours, clusters and maps."""
