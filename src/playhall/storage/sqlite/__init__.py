"""Storage in one data folder, for one process."""
