"""Videos that are sent to be scored."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, PositiveInt

from messages import Message
from messages.errors import UnusableInputError
from referee.scoring.uploads import Upload, check_room, unscored
from referee.storage.locks import scratch_folder
from referee.storage.uploads import UploadNote, remove_upload
from referee.web.access import OWNER_ONLY, is_owner
from referee.web.dependencies import Shared, Table, save_body
from referee.web.models import Lineup, Translated

MOST_PARTS = 100

router = APIRouter(prefix="/page")


class VideoFile(BaseModel):
    name: Annotated[str, Field(max_length=255)]
    size: PositiveInt


class NewUpload(Lineup, VideoFile):
    later: Annotated[list[VideoFile], Field(max_length=MOST_PARTS - 1)] = []  # parts, which follow it in the body


class UploadView(BaseModel):
    id: str
    name: Translated


class ProgressView(BaseModel):
    share: float
    matches: list[int]
    refusal: Translated | None


@router.post("/uploads")
def announce_upload(request: Request, shared: Shared, new: NewUpload) -> UploadView:
    """A browser reads no answer until it has sent all, so a video is announced first, and refused then if need be."""
    note = UploadNote(new.name, new.game, new.setup(), tuple(each.name for each in new.later))
    sizes = [each.size for each in (new, *new.later)]
    check_room(sum(sizes))
    upload = shared.uploads.add(Upload(note, sizes, is_a_guests=not is_owner(request)))
    return UploadView(id=upload.id, name=new.name)


@router.put("/uploads/{upload_id}")
async def receive_upload(request: Request, table: Table, shared: Shared, upload_id: str) -> None:
    upload = shared.uploads.get(upload_id)
    if request.headers.get("content-length") != str(sum(upload.sizes)) or not upload.is_awaited or upload.refusal:
        raise UnusableInputError(Message("refusal.not_understood"))
    upload.is_awaited = False
    with scratch_folder() as folder:
        received = await save_body(request, folder, upload.sizes)
        if not upload.refusal:
            upload.score(table.work, received)


@router.get("/uploads/{upload_id}")
def progress(shared: Shared, upload_id: str) -> ProgressView:
    """A page waits until it gets matches or a refusal, so it gets one too for a video from before a restart."""
    try:
        upload = shared.uploads.get(upload_id)
    except UnusableInputError as unknown:
        return ProgressView(share=0, matches=[], refusal=unknown.text)
    return ProgressView(share=upload.share_done, matches=upload.match_ids, refusal=upload.refusal)


@router.post("/uploads/{upload_id}/cancel")
def cancel_upload(shared: Shared, upload_id: str) -> None:
    shared.uploads.get(upload_id).cancel()


@router.get("/unscored", dependencies=OWNER_ONLY)
def list_unscored() -> list[UploadView]:
    return [UploadView(id=upload_id, name=note.name) for upload_id, note in unscored().items()]


@router.post("/unscored/{upload_id}/score", dependencies=OWNER_ONLY)
def score_unscored(table: Table, shared: Shared, upload_id: str) -> None:
    shared.uploads.take_up(upload_id).score(table.work)


@router.post("/unscored/{upload_id}/delete", dependencies=OWNER_ONLY)
def delete_unscored(shared: Shared, upload_id: str) -> None:
    remove_upload(shared.uploads.take_up(upload_id).id)
