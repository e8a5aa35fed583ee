"""Read one entry, whatever it is packed in, into memory."""

import hashlib
from pathlib import Path

from grader.intake.contents import Contents, HandedFile, Listed, not_read
from grader.intake.folders import is_folder, list_file, list_folder
from grader.intake.limits import MAX_ZIPS, Refusal, SystemRefusal
from grader.intake.names import FOLDER_PLACEHOLDER, Parts, is_zip, shown, split_path
from grader.submission import Entry, Piece


def read_entry(entry: Entry) -> Contents:
    """Raises Refusal for what cannot be read at all. Zips inside it are left closed."""
    contents, path = Contents(), entry.path
    try:
        if entry.download:
            _read_pieces(contents, entry.download, entry.pieces)
        elif class_zip := next((parent for parent in path.parents if parent.is_file()), None):
            _read_from_class(contents, class_zip, path.name)
        elif is_folder(path):
            contents.add(list_folder(path))
        else:
            _read_single(contents, list_file(path, (path.name,)), path)
    except OSError as error:
        name = shown([Path(error.filename or path).name])
        raise SystemRefusal(f"The system could not open {name} ({error.strerror}).") from None
    except Refusal:
        if contents.system_errors:
            raise SystemRefusal(" ".join(contents.system_errors.values())) from None
        raise
    return contents


def open_inner_zips(contents: Contents) -> list[str]:
    """Replace each zip among the files by its own files. Returns why any could not be opened."""
    zips = inner_zips(contents)
    contents.files = [file for file in contents.files if not is_zip(file.parts[-1])]
    if len(zips) > MAX_ZIPS:
        return [f"The submission holds more than {MAX_ZIPS} zips. Hand in only your own work."]
    failures = []
    for file in zips:
        try:
            _add_zip(contents, _bytes_of(file), shown(file.parts), under=file.parts)
            contents.note(f"{shown(file.parts)} was unpacked.")
        except Refusal as refusal:
            failures.append(str(refusal))
    return failures


def inner_zips(contents: Contents) -> list[HandedFile]:
    return [file for file in contents.files if is_zip(file.parts[-1])]


def fingerprint(entry: Entry) -> str:
    """A hash of all that `take_in` can see of an entry: names and bytes, never times."""
    digest = hashlib.sha256()
    try:
        contents = read_entry(entry)
    except Refusal as refusal:
        contents = Contents(notes=[str(refusal)])
    digest.update(ascii((contents.notes, contents.single_file)).encode())
    for file in contents.files:
        digest.update(ascii((file.parts, file.obstacle, len(file.data))).encode())
        digest.update(file.data)
    return digest.hexdigest()


def _read_pieces(contents: Contents, download: Path, pieces: tuple[Piece, ...]) -> None:
    from grader.intake.tree import open_tree

    tree = open_tree(download)
    files = [
        file._replace(parts=(split_path(piece.name) + file.parts) or piece.stored[-1:])
        for piece in pieces
        for file in tree.files(piece.stored)
    ]
    if len(files) == 1 and is_zip(files[0].parts[-1]):  # the usual way, so nothing to remark on
        _read_single(contents, files[0], None)
    else:
        contents.add(files)


def _read_from_class(contents: Contents, class_zip: Path, key: str) -> None:
    from grader.intake.zipped_class import name_for, read_class

    name = name_for(key)
    files = read_class(class_zip).entries.get(name)
    if files is None:
        raise Refusal(f"{shown([name])} is no longer in {shown([class_zip.name])}.")
    named = [file._replace(parts=file.parts or (name,)) for file in files]
    if len(files) == 1 and not files[0].parts:
        _read_single(contents, named[0], None)
    else:
        contents.add(named)


def _read_single(contents: Contents, file: Listed, on_disk: Path | None) -> None:
    if is_zip(file.parts[-1]) and on_disk and not file.obstacle:
        _add_zip(contents, on_disk, shown(file.parts))  # of any size: only parts are read
        return
    data = _bytes_of(HandedFile(file.parts, *contents.read(file)))
    if is_zip(file.parts[-1]) or _is_renamed_zip(file.parts[-1], data):
        _add_zip(contents, data, shown(file.parts))
    else:
        contents.files.append(HandedFile(file.parts, data))
        contents.single_file = True


def _is_renamed_zip(name: str, data: bytes) -> bool:
    # Word documents and the like are zips too, but not of a student's files.
    return data.startswith(b"PK\x03\x04") and Path(name).suffix.lower() in ("", ".py")


def _bytes_of(file: HandedFile) -> bytes:
    if file.obstacle:
        raise Refusal(not_read(file.parts, file.obstacle))
    return file.data


def _add_zip(contents: Contents, origin: Path | bytes, name: str, under: Parts = ()) -> None:
    from grader.intake.zips import Zip

    archive = Zip(origin, name, contents.index_bytes_left)
    contents.index_bytes_left -= archive.index_bytes
    if archive.has_backslashes:
        contents.note("Backslashes in the zip's paths were read as folder separators.")
    contents.add(archive.files(), under)
    for folder in archive.folders():
        contents.pass_over((*under, *folder, FOLDER_PLACEHOLDER))
