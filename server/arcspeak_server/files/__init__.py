"""Lesson files, and the folders that hold a grammar's files, as people keep them. Nothing here knows of a store."""

from arcspeak_server.files.columns import NULL, Known
from arcspeak_server.files.lessons import FileLesson, FileVerdict, read_lessons, read_meanings, read_verdicts
from arcspeak_server.files.text import read_text

__all__ = ["NULL", "FileLesson", "FileVerdict", "Known", "read_lessons", "read_meanings", "read_text", "read_verdicts"]
