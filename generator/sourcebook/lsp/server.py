"""Speaks the Language Server Protocol. Each feature's work is in a module of its own."""

import logging
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from sourcebook.base.diagnostics import Problem
from sourcebook.base.files import Folder
from sourcebook.base.spans import Span
from sourcebook.editing.renaming import plan_rename
from sourcebook.lsp import diagnostics, edits, mentions
from sourcebook.lsp.checker import Checked, Checker
from sourcebook.lsp.completion import TRIGGERS, complete
from sourcebook.lsp.contents import chapter_in, values_at
from sourcebook.lsp.hover import hover
from sourcebook.lsp.outline import outline
from sourcebook.lsp.positions import Buffer, Positions, real_path
from sourcebook.lsp.summaries import printed

_AtPosition = (
    lsp.HoverParams
    | lsp.DefinitionParams
    | lsp.ReferenceParams
    | lsp.PrepareRenameParams
    | lsp.RenameParams
)


class ProjectServer(LanguageServer):
    """Serves one project."""

    root: Path
    checker: Checker

    def __init__(self) -> None:
        # Whole texts, because pygls applies a partial change wrongly after U+2028 or a form feed.
        super().__init__("sourcebook", version("sourcebook"), lsp.TextDocumentSyncKind.Full)
        self.chosen_root: Path | None = None  # From `-C`. It wins over the editor's folder.
        self.is_told_of_files = False  # Whether the editor reports each change on disk.
        self._published: dict[str, list[lsp.Diagnostic]] = {}

    def positions(self, checked: Checked) -> Positions:
        codec = self.workspace.position_codec
        return Positions(self.root, checked.site.edition, {**self.checker.buffers}, codec)

    async def settled(self, uri: str) -> Positions | None:
        """Waits for the check. None if the file has changed meanwhile, or is not open."""
        asked = self.checker.buffers.get(real_path(uri))
        checked = await self.checker.current()
        is_same = asked and asked is self.checker.buffers.get(real_path(uri))
        return self.positions(checked) if checked and is_same else None

    def publish(self, checked: Checked) -> None:
        found = diagnostics.by_uri(checked.diagnostics, self.positions(checked))
        versions = {one.uri: one.version for one in checked.buffers.values()}
        for uri in dict.fromkeys([*versions, *found, *self._published]):
            # An open file always gets its list, since editing it has moved the editor's marks.
            if uri in versions or found.get(uri) != self._published.get(uri):
                params = lsp.PublishDiagnosticsParams(uri, found.get(uri, []), versions.get(uri))
                self.text_document_publish_diagnostics(params)
        self._published = found
        workspace = self.client_capabilities.workspace
        if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)  # An edit to a record changes other files'.

    def publish_records(self, checked: Checked) -> None:
        """Publishes for the open files of records and settings, while the check goes on."""
        positions = self.positions(checked)
        found = diagnostics.by_uri(checked.diagnostics, positions)
        for uri, _, number in checked.buffers.values():
            is_chapter = chapter_in(positions.edition, positions.file(uri).path)
            if not is_chapter and found.get(uri, []) != self._published.get(uri, []):
                params = lsp.PublishDiagnosticsParams(uri, found.get(uri, []), number)
                self.text_document_publish_diagnostics(params)
                self._published[uri] = found.get(uri, [])

    def fail(self, error: Exception) -> None:
        logging.getLogger(__name__).error("The check failed", exc_info=error)
        message = f"Sourcebook could not check the project: {error!r}"
        self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, message))

    def note_text(self, uri: str, version: int) -> None:
        if path := real_path(uri):
            text = self.workspace.get_text_document(uri).source
            self.checker.buffers[path] = Buffer(uri, text, version)
            self.checker.request(only_buffers=self.is_told_of_files)


server = ProjectServer()


@server.feature(lsp.INITIALIZE)
def _initialize(params: lsp.InitializeParams) -> None:
    uris = [params.root_uri, *(one.uri for one in params.workspace_folders or ())]
    opened = next(filter(None, (to_fs_path(uri) for uri in uris if uri)), params.root_path or ".")
    server.root = (server.chosen_root or Path(opened)).absolute()
    server.checker = Checker(
        Folder(server.root), server.publish, server.publish_records, server.fail
    )


@server.feature(lsp.INITIALIZED)
def _start(_: lsp.InitializedParams) -> None:
    server.checker.request(with_pdfs=True)
    workspace = server.client_capabilities.workspace
    watching = workspace.did_change_watched_files if workspace else None
    if watching and watching.dynamic_registration:
        options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher("**/*")])
        watch = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(lsp.RegistrationParams([watch]))
        server.is_told_of_files = True


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _edited(params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
    server.note_text(params.text_document.uri, params.text_document.version)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.checker.buffers.pop(real_path(params.text_document.uri), None)
    server.checker.request()


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(_: lsp.DidSaveTextDocumentParams) -> None:
    server.checker.request(with_pdfs=True)


@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(_: lsp.DidChangeWatchedFilesParams) -> None:
    server.checker.request()


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=TRIGGERS))
async def _complete(params: lsp.CompletionParams) -> lsp.CompletionList | None:
    """The names of the last check will do: the word being typed has hardly changed them."""
    uri, checked = params.text_document.uri, server.checker.latest or await server.checker.current()
    if not checked or real_path(uri) not in server.checker.buffers:
        return None
    positions = server.positions(checked)
    return complete(positions.caret(uri, params.position), positions)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
async def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    if not (positions := await server.settled(uri := params.text_document.uri)):
        return None
    if not (found := hover(positions.edition, positions.caret(uri, params.position))):
        return None
    return lsp.Hover(
        lsp.MarkupContent(lsp.MarkupKind.Markdown, found[0]), positions.range(found[1])
    )


@server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
async def _hints(params: lsp.InlayHintParams) -> list[lsp.InlayHint] | None:
    if not (positions := await server.settled(uri := params.text_document.uri)):
        return None
    start, end = params.range.start, params.range.end
    lines = Span(positions.file(uri).path, start.line + 1, 1, end.line + 2, 0)
    hints = (
        lsp.InlayHint(positions.range(span).end, printed(values) or "…", padding_left=True)
        for span, values in sorted(values_at(positions.edition, lines).items())
    )
    return [one for one in hints if start <= one.position <= end]


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def _outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol] | None:
    positions = await server.settled(uri := params.text_document.uri)
    return outline(positions.file(uri), positions) if positions else None


async def _mention(params: _AtPosition) -> tuple[mentions.NameInFile, Positions] | None:
    if not (positions := await server.settled(uri := params.text_document.uri)):
        return None
    found = mentions.mention_at(positions.edition, positions.caret(uri, params.position))
    return (found, positions) if found else None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
async def _definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    if not (found := await _mention(params)):
        return None
    mention, positions = found
    span = mentions.definition(mention, positions.edition)
    return positions.location(span) if span else None


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
async def _references(params: lsp.ReferenceParams) -> list[lsp.Location] | None:
    if not (found := await _mention(params)):
        return None
    mention, positions = found
    spans = mentions.references(mention, positions.edition)
    if params.context.include_declaration:
        spans[:0] = filter(None, [mentions.definition(mention, positions.edition)])
    return [positions.location(span) for span in dict.fromkeys(spans)]


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
async def _fixes(params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
    positions, checked = await server.settled(params.text_document.uri), server.checker.latest
    if not (positions and checked):
        return None
    path = positions.file(params.text_document.uri).path
    return edits.quick_fixes(checked.diagnostics, path, params.range, positions)


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
async def _prepare_rename(params: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder | None:
    found = await _mention(params)
    if not (found and (name := edits.old_name(found[0], found[1].edition))):
        return None
    return lsp.PrepareRenamePlaceholder(found[1].range(found[0].span), name)


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
async def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    found = await _mention(params)
    workspace = server.client_capabilities.workspace
    able = (workspace and workspace.workspace_edit) or lsp.WorkspaceEditClientCapabilities()
    try:
        if not (found and edits.old_name(found[0], found[1].edition)):
            hint = "put the cursor on the id of a record or source, or on the key of a field"
            raise Problem("bad-rename", "there is nothing to rename here", hint)
        plan = plan_rename(found[1].saved, found[0].name, params.new_name)
        return edits.workspace_edit(plan, found[1], able)
    except Problem as problem:
        message = f"{problem.span}: " * bool(problem.span) + f"{problem.message}; {problem.hint}"
        raise JsonRpcException(message, lsp.LSPErrorCodes.RequestFailed) from None
