"""The forms of a word: its spellings, lemmas, stems and compound parts."""
