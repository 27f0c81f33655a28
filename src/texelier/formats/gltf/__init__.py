"""glTF 2.0: the JSON stays a dict, so that nothing unknown is lost, and is read through checked views."""
