"""Single pictures with a silhouette, a generator to a file."""
