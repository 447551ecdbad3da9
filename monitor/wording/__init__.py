"""Reads the words of an agreement as schedules, by rule: text to words, words to phrases, phrases to schedules."""
