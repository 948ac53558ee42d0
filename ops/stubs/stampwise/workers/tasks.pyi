from workers.tasks import READERS as READERS
