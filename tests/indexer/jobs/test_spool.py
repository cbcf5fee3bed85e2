from rootdex.indexer.jobs.spool import Spool


def test_the_parts_give_every_batch_once_and_the_first_is_small():
    spool = Spool()
    assert [list(spool.batches(part)) for part in spool.parts(1500, 4000)] == [[]]
    for number in range(10):
        spool.add([str(number) * 1000])
    parts = [[batch[0][0] for batch in spool.batches(part)] for part in spool.parts(1500, 4000)]
    assert list(map("".join, parts)) == ["01", "2345", "6789"]
