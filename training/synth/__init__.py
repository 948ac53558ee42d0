"""Procedural passports, stamps and office pages. Images are RGB; masks are 255 where there is ink."""
