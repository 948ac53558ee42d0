from archive import pretend_workers
from prometheus_client.parser import text_string_to_metric_families


def test_the_lowest_token_gets_the_state_of_the_work(archive, store, stranger, bearer):
    archive.audit("anna", ["ANNA", "in 2019-03-01", "junk"])
    assert stranger.get("/metrics").status_code == 401
    with pretend_workers(store, 3):
        text = stranger.get("/metrics", headers=bearer("uploader")).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    values = {sample.labels.get("state", sample.name): sample.value for sample in samples}
    assert (values["done"], values["failed"], values["queued"], values["stampwise_workers"]) == (2, 1, 0, 3)
