from playground.datasets.upload.waiting import Upload, keep
from tests.access.rule import OWNER, SIGNED_IN, Rule
from tests.access.world import PRIVATE_WORD


def an_upload(world):
    return [keep(world.people["owner"], Upload("rows.csv", f"question\n{PRIVATE_WORD}\n".encode()))]


RULES = {
    "datasets:upload": [Rule("GET", SIGNED_IN), Rule("POST", SIGNED_IN)],
    "datasets:upload_preview": [
        Rule("GET", OWNER, args=an_upload),
        Rule("POST", OWNER, args=an_upload, data=lambda world: {"save": ""}),
    ],
    # It looks only among the asker's own uploads.
    "datasets:upload_discard": Rule("POST", SIGNED_IN, args=an_upload),
}
