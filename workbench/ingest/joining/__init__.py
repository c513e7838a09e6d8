"""Putting a sheet's columns on documents: by `join`, from within a folder, or for Yelp."""
