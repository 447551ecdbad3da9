"""The folder or ZIP that holds a full export."""
