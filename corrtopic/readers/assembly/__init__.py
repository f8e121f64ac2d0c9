"""Batches from all the files to the tables of one corpus, with a receipt."""
