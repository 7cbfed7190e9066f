"""The reading stage: a file of any kind to pages of lines, shared out among workers."""
