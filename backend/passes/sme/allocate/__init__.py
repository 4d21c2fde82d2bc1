"""--allocate-tiles: docs/tiles.md tells the stages in order."""
