"""Results for people: sentences, figures and the HTML page. It draws numbers and computes none."""
