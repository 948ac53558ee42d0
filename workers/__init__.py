"""The Celery chain that reads pages, and the dispatcher that feeds it."""
