"""The codes that bring a phone in, and the phones that are cameras."""

import logging
import threading
from collections.abc import Callable

import segno
from pydantic import BaseModel

from messages import Message
from messages.errors import UnusableInputError
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from vision.video.sources.phone import Phone

Invite = Callable[[], list[tuple[str, str]]]  # lets phones in, and gives each address over HTTP and over HTTPS

log = logging.getLogger(__name__)


class QrCode(BaseModel):
    url: str
    image: str

    @staticmethod
    def of(url: str) -> "QrCode":
        return QrCode(url=url, image=segno.make(url).svg_data_uri(border=3, light="#fff"))


class Invitation(BaseModel):
    """For one of this computer's addresses."""

    scoreboard: QrCode
    camera: QrCode
    secure_url: str

    @staticmethod
    def of(urls: tuple[str, str], table: int) -> "Invitation":
        plain, secure = (f"{url}&table={table}" if table > 1 else url for url in urls)
        camera = plain.replace("/?", "/camera?")
        return Invitation(scoreboard=QrCode.of(plain), camera=QrCode.of(camera), secure_url=secure)


class Phones:
    """At most one for each table. Any thread may call it."""

    def __init__(self) -> None:
        self._phones: dict[Session, Phone] = {}
        self._lock = threading.Lock()

    def connect(self, table: Session, sender: str) -> None:
        """In place of any other phone."""
        with self._lock:
            if (phone := self._phones.get(table)) and not phone.is_closed:
                phone.sender = sender
            else:
                self._phones[table] = phone = Phone(sender)
                threading.Thread(target=_use, args=(table, phone), name="phone", daemon=True).start()

    def get(self, table: Session, sender: str) -> Phone:
        phone = self._phones.get(table)
        if phone is None or phone.is_closed or phone.sender != sender:
            raise UnusableInputError(Message("phone.replaced"))
        return phone


def _use(table: Session, phone: Phone) -> None:
    try:
        table.use_camera(phone)  # which waits for its first picture
    except UnusableInputError as refusal:
        if not phone.is_closed:
            log.warning(refusal.text)
            table.do(Scoreboard.refuse_camera, refusal.text)
