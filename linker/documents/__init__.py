"""Documents, their links, and the formats that carry both."""
