"""Invents a value that satisfies a JSON Schema, within fixed limits on work and size."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any
from urllib.parse import unquote

from playground.sandbox.errors import Json, Refusal
from playground.sandbox.script.scalars import Scalars

MAX_STEPS = 5_000
MAX_CHARACTERS = 500_000
MAX_DEPTH = 40
# Below this depth only what is required is written, which is what ends a recursive schema.
GENEROUS_DEPTH = 6
UNIQUE_TRIES = 30


class DeadEnd(Exception):
    """This branch has no finite value; another one may."""


def invent_value(schema: Any, prompt: str, random: Random, broken: bool = False) -> Any:
    """A value for the schema, or with `broken` one that violates it."""
    inventor = Inventor(schema, Scalars(prompt, random), random)
    try:
        return inventor.violation() if broken else inventor.value(schema, "", 0)
    except DeadEnd:
        raise Refusal("The specified schema is nested too deeply, or no value can satisfy it.") from None
    except (TypeError, ValueError, AttributeError, LookupError, ArithmeticError):
        raise Refusal("The specified schema is not valid: a keyword has a value of the wrong kind.") from None


class Inventor:
    def __init__(self, root: Any, scalars: Scalars, random: Random) -> None:
        self.root = root
        self.scalars = scalars
        self.random = random
        self.steps = 0
        self.characters = 0

    def value(self, schema: Any, name: str, depth: int) -> Any:
        schema = self._flatten(schema, depth)
        if "const" in schema:
            return self._counted(schema["const"])
        if "enum" in schema:
            return self._counted(self.scalars.option(schema["enum"]))
        if "anyOf" in schema or "oneOf" in schema:
            return self._alternative(schema, name, depth)
        match _type_of(schema, depth):
            case "object":
                return self._object(schema, depth)
            case "array":
                return self._array(schema, name, depth)
            case "string":
                self._spend(schema.get("minLength", 0))
                return self._counted(self.scalars.string(schema, name))
            case "integer" | "number" as kind:
                return self.scalars.number(schema, name, whole=kind == "integer")
            case "boolean":
                return self.random.random() < 0.5
            case "null":
                return None
            case unknown:
                raise Refusal(f"The specified schema has an unknown type: {unknown}.")

    def violation(self) -> Any:
        """Give one property the wrong type and leave out a required one; failing that, spoil the root."""
        schema = self._flatten(self.root, 0)
        valid = self.value(schema, "", 0)
        if not isinstance(valid, dict):
            return _wrong_type(valid)
        spoiled = dict(valid)
        typed = [key for key, child in schema.get("properties", {}).items() if "type" in self._flatten(child, 1)]
        for key in typed[:1]:
            spoiled[key] = _wrong_type(valid.get(key))
        for key in [key for key in schema.get("required", []) if key not in typed[:1]][-1:]:
            del spoiled[key]
        return spoiled if spoiled != valid else _wrong_type(valid)

    def _spend(self, characters: int = 0) -> None:
        self.steps += 1
        self.characters += max(characters, 0)
        if self.steps > MAX_STEPS or self.characters > MAX_CHARACTERS:
            raise Refusal("The specified schema produces a constraint that has too many states for serving.")

    def _counted(self, value: Any) -> Any:
        self._spend(len(str(value)))
        return value

    def _flatten(self, schema: Any, depth: int) -> Json:
        """Fold `$ref` and `allOf` into one schema."""
        self._spend()
        if schema is False or depth > MAX_DEPTH:
            raise DeadEnd
        if schema is True:
            return {}
        self._spend(len(schema) + len(schema.get("enum", ())) + len(schema.get("properties", ())))
        flat = {key: value for key, value in schema.items() if key not in ("$ref", "allOf")}
        bases = [self._resolve(schema["$ref"])] if "$ref" in schema else []
        for base in bases + schema.get("allOf", []):
            flat = _merge(self._flatten(base, depth + 1), flat)
        return flat

    def _resolve(self, reference: str) -> Any:
        try:
            if reference == "#" or reference.startswith("#/"):
                target = self.root
                for step in reference.split("/")[1:]:
                    key = unquote(step).replace("~1", "/").replace("~0", "~")
                    target = target[int(key) if isinstance(target, list) else key]
                return target
            return next(
                node
                for node in self._nodes(self.root)
                if reference == node.get("$id") or reference == f"#{node.get('$anchor')}"
            )
        except (LookupError, StopIteration):
            raise Refusal(f"The specified schema has a reference to an undefined schema: {reference}") from None

    def _nodes(self, node: Any) -> Iterator[Json]:
        self.characters += 1
        if isinstance(node, dict):
            yield node
            node = list(node.values())
        if isinstance(node, list):
            for child in node:
                yield from self._nodes(child)

    def _alternative(self, schema: Json, name: str, depth: int) -> Any:
        keyword = "anyOf" if "anyOf" in schema else "oneOf"
        shared = {key: value for key, value in schema.items() if key != keyword}
        branches = [self._flatten(branch, depth) for branch in schema[keyword] if branch is not False]
        self.random.shuffle(branches)
        if depth < GENEROUS_DEPTH:
            branches.sort(key=lambda branch: branch.get("type") == "null")
        else:
            branches.sort(key=lambda branch: _type_of(branch, depth) in ("object", "array"))
        for branch in branches:
            try:
                return self.value(_merge(shared, branch), name, depth + 1)
            except DeadEnd:
                continue
        raise DeadEnd

    def _object(self, schema: Json, depth: int) -> Json:
        properties = schema.get("properties", {})
        required = dict.fromkeys(schema.get("required", []))
        others = schema.get("additionalProperties", True)
        ordered = [key for key in schema.get("propertyOrdering", []) if key in properties]
        keys = list(dict.fromkeys([*ordered, *properties, *required]))
        if not keys and isinstance(others, dict):
            keys = ["first", "second"]
        self._spend(sum(map(len, keys)))
        return {
            key: self.value(properties.get(key, others), key, depth + 1)
            for key in keys
            if key in required or (self._is_generous(depth) and properties.get(key) is not False)
        }

    def _array(self, schema: Json, name: str, depth: int) -> list[Any]:
        prefix, rest = schema.get("prefixItems", []), schema.get("items", True)
        wanted = (len(prefix) or self.random.randint(2, 3)) if self._is_generous(depth) and (prefix or rest) else 0
        least = schema.get("minItems", 0)
        items: list[Any] = []
        seen = set()
        for index in range(int(min(max(wanted, least), schema.get("maxItems", MAX_STEPS)))):
            # Repeats look wrong even where they are allowed, so optional ones are dropped.
            distinct = schema.get("uniqueItems") or (index >= least and not prefix)
            for _ in range(UNIQUE_TRIES if schema.get("uniqueItems") else 1):
                item = self.value(prefix[index] if index < len(prefix) else rest, name, depth + 1)
                if (text := json.dumps(item)) not in seen or not distinct:
                    seen.add(text)
                    items.append(item)
                    break
            else:
                if index < least and isinstance(item, str):
                    # The stock wordings have run out.
                    items.append(f"{index}{item}")
        return items

    def _is_generous(self, depth: int) -> bool:
        return depth < GENEROUS_DEPTH and self.steps < MAX_STEPS // 2


def _type_of(schema: Json, depth: int) -> Any:
    kind = schema.get("type")
    if isinstance(kind, list):
        useful = [option for option in kind if option != "null"]
        return "null" if "null" in kind and (depth >= GENEROUS_DEPTH or not useful) else useful[0]
    hints = {"properties": "object", "required": "object", "items": "array", "prefixItems": "array"}
    return kind or next((implied for keyword, implied in hints.items() if keyword in schema), "string")


def _merge(base: Json, extra: Json) -> Json:
    merged = base | extra
    if "properties" in base and "properties" in extra:
        merged["properties"] = base["properties"] | extra["properties"]
    if "required" in base and "required" in extra:
        merged["required"] = list(dict.fromkeys(base["required"] + extra["required"]))
    return merged


def _wrong_type(value: Any) -> Any:
    return 404 if isinstance(value, str) else "simulated violation"
