"""JSON for the pages, with every message worded in the page's language."""

import json
import math
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from fastapi import Request, Response

from messages import LANGUAGES, Joined, Message, translated
from referee.match.entries import Annotation
from referee.storage.codec import as_data


def language_of(request: Request) -> str:
    asked = request.query_params.get("language", "")
    return asked if asked in LANGUAGES else LANGUAGES[0]


def reply(request: Request, content: object, status: int = 200) -> Response:
    return Response(json_bytes(plain(content, language_of(request))), status, media_type="application/json")


def json_bytes(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()


def plain(value: Any, language: str) -> Any:
    match value:
        case Message() | Joined():
            return plain(translated(value, language), language)
        case str():
            return value.encode(errors="replace").decode()  # a file's name need not be valid text
        case Annotation():
            return as_data(value)
        case dict():
            return {key: plain(each, language) for key, each in value.items()}
        case list() | tuple():
            return [plain(each, language) for each in value]
        case np.generic() | np.ndarray():
            return plain(value.tolist(), language)
        case float() if not math.isfinite(value):
            return None
    return (
        {each.name: plain(getattr(value, each.name), language) for each in fields(value)}
        if is_dataclass(value)
        else value
    )
