"""The editor behind `texelier studio`: a local server, and the page in `static/`. None of it is public."""
