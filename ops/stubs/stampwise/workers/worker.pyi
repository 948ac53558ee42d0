from workers.worker import run_worker as run_worker
