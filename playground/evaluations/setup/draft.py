"""The form as it was typed. The server keeps nothing of it: each change posts it whole and gets it back redrawn."""

import json
import secrets
from collections.abc import Mapping
from typing import Self

from django.http import QueryDict

from playground.core import limits
from playground.evaluations.checks.kinds import Kind
from playground.evaluations.models import Evaluation
from playground.evaluations.setup.offer import Offer
from playground.evaluations.setup.variant_form import CHANGEABLE
from playground.gemini.json_types import JsonObject

MOST = {"variant": limits.EVALUATION_VARIANTS, "check": limits.EVALUATION_CHECKS}
_OF_A_PROPOSAL = ("kind", "path", "column", "match_case", "keep_space")


class Draft(dict[str, str]):
    """`variants` and `checks` list keys, and the fields of each are named as in `check-KEY-kind`."""

    @classmethod
    def posted(cls, data: QueryDict) -> Self:
        return cls((name, str(data[name])) for name in data if name != "csrfmiddlewaretoken")

    def keys_of(self, part: str) -> list[str]:
        return [key for key in dict.fromkeys(self.get(f"{part}s", "").split()) if key.isalnum()][: MOST[part]]

    def values_of(self, part: str, name: str) -> list[str]:
        return [self.get(f"{part}-{key}-{name}", "") for key in self.keys_of(part)]

    def add(self, part: str, values: Mapping[str, object]) -> str:
        key = secrets.token_hex(3)
        self[f"{part}s"] = " ".join([*self.keys_of(part), key])
        self.update({f"{part}-{key}-{name}": str(value) for name, value in values.items() if value is not None})
        return key

    def remove(self, part: str, key: str) -> None:
        self[f"{part}s"] = " ".join(other for other in self.keys_of(part) if other != key)

    def act(self, action: str, offer: Offer) -> None:
        connection = next(filter(None, reversed(self.values_of("variant", "connection"))), "") or offer.usual_connection
        match action.split():
            case ["add", "variant"]:
                self.add("variant", {"version": self._next_version(offer), "connection": connection})
            case ["add", "check"]:
                self.add("check", {"kind": Kind.CONTAINS, "connection": connection})
            case ["remove", "variant" | "check" as part, key]:
                self.remove(part, key)
            case ["promote", key] if key in self.keys_of("variant"):
                self["variants"] = f"{key} {self['variants']}"
        if not self.keys_of("variant"):
            self.add("variant", {"connection": connection})
        for each in MOST:
            self[f"{each}s"] = " ".join(self.keys_of(each))

    def propose(self, checks: list[JsonObject]) -> None:
        """New proposals take the place of earlier ones, except for those that the user has changed."""
        if self.get("proposals") in (proposals := json.dumps(checks), "none"):
            return
        self["proposals"] = proposals
        for key in self.keys_of("check"):
            if self.get(f"check-{key}-proposed") == self._essence(key):
                self.remove("check", key)
        connection = self.values_of("variant", "connection")[0]
        for check in checks:
            others = [self._essence(key) for key in self.keys_of("check")]
            key = self.add("check", check | {"connection": connection})
            self[f"check-{key}-proposed"] = self._essence(key)
            if self._essence(key) in others:
                self.remove("check", key)

    def _essence(self, key: str) -> str:
        return json.dumps([self.get(f"check-{key}-{name}", "") for name in _OF_A_PROPOSAL])

    def _next_version(self, offer: Offer) -> str:
        """The newest version of the same prompt that is not yet a variant, or else the same again."""
        ids = self.values_of("variant", "version")
        if not ids or (last := offer.versions.get(ids[-1])) is None:
            return ""
        unused = (id for id, other in offer.versions.items() if other.prompt_id == last.prompt_id and id not in ids)
        return next(unused, ids[-1])


def fresh_draft(offer: Offer, version: str, dataset: str) -> Draft:
    """What was not asked for is the newest of its kind."""
    draft = Draft(token=secrets.token_hex(), dataset=dataset or next(iter(offer.datasets), ""))
    draft.add("variant", {"version": version or next(iter(offer.versions), ""), "connection": offer.usual_connection})
    return draft


def draft_like(evaluation: Evaluation, offer: Offer) -> Draft:
    def usable(connection: object) -> str:
        return str(connection) if str(connection) in offer.connections else offer.usual_connection

    draft = Draft(
        token=secrets.token_hex(),
        name=evaluation.name,
        team=str(evaluation.team_id) if str(evaluation.team_id) in offer.teams else "",
        dataset=str(evaluation.dataset_id or ""),
        repeats=str(evaluation.repeats),
        concurrency=str(evaluation.concurrency),
        cap="" if evaluation.cap is None else f"{evaluation.cap.normalize():f}",
        proposals="none",
    )
    mapped = evaluation.mapping.items()
    draft.update({f"column-{name}": evaluation.columns[index] for name, index in mapped if index is not None})
    for variant in evaluation.variants.select_related("version"):
        saved = variant.version.settings if variant.version else {}
        changes = {
            name: variant.settings.get(name) for name in CHANGEABLE if variant.settings.get(name) != saved.get(name)
        }
        draft.add("variant", changes | {"version": variant.version_id, "connection": usable(variant.connection_id)})
    for check in evaluation.checks:
        draft.add("check", check | {"connection": usable(check.get("connection"))})
    return draft
