"""The page that `report` writes: data, and the script that draws it."""
