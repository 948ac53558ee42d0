"""The Celery application, and how a page's chain is sent."""

import os
import ssl

from celery import Celery, chain

from stampwise.settings import Settings
from stampwise.store.leases import Ticket
from stampwise.store.tables import Stage

QUEUE = "stampwise"
KEY_PREFIX = "stampwise:"
"""Keeps our keys apart from another program's on a shared Redis."""


def task_name(stage: Stage) -> str:
    return f"stampwise.{stage.name.lower()}"


def create_app(settings: Settings) -> Celery:
    """Leases in Postgres make up for any lost message, so Celery need not redeliver, retry or keep results."""
    # These would override our configuration, and belong to another program.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    app = Celery("stampwise", broker=settings.broker_url, include=["stampwise.workers.tasks"])
    app.conf.update(
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={
            "ack_emulation": False,
            "global_keyprefix": KEY_PREFIX,
            "priority_steps": list(range(len(Stage))),
            "socket_connect_timeout": 10,
            "socket_timeout": 30,
        },
        # Left to itself, Celery accepts any certificate. Options in the URL replace this.
        broker_use_ssl=str(settings.broker_url).startswith("rediss://") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_time_limit=settings.lease_seconds,
        # It concerns only late acknowledgement, which we do not use, but Celery warns unless it is on.
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_disable_rate_limits=True,
        # Without it, busy workers hang after Redis restarts.
        worker_enable_remote_control=True,
        worker_lost_wait=1,
        # A task that waits in a worker's own buffer cannot be overtaken by a later stage.
        worker_prefetch_multiplier=1,
        worker_proc_alive_timeout=120,
    )
    return app


def send_chain(app: Celery, ticket: Ticket) -> None:
    """Start a page at its ticket's stage. Later stages go first, so that pages finish instead of piling up."""
    tasks = [
        # Redis serves the lowest number first.
        app.signature(task_name(stage), (ticket.page_id, ticket.attempt), immutable=True, priority=max(Stage) - stage)
        for stage in Stage
        if stage >= ticket.stage
    ]
    chain(tasks, app=app).apply_async()
