"""Keeping one room's faulty code from hurting the others: its time limit, its share, and quarantine."""
