"""Making a campaign from a file or an export, and changing it by hand."""
