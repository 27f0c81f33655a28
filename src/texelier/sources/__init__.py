"""Where recipes come from: a built-in's name, a recipe or stack file, or a user's script."""
