"""Pictures made of half blocks, two square pixels to a character."""
