"""Analyses, comparisons and search results as text, pages, pictures and files for other programs."""
