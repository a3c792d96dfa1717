"""The default method: a learned, collective ranker over features that mean the same in every KB."""
