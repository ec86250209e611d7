"""Results for people to read: sentences, tables, figures and the HTML page."""
