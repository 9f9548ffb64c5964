"""Reports field settings that have no effect, such as those for a mistyped key."""

from sourcebook.base.diagnostics import Log, closest, did_you_mean
from sourcebook.base.settings import Field
from sourcebook.records.catalog import Catalog, Collection


def check_fields(collection: Collection, catalog: Catalog, log: Log) -> None:
    def visit(declared: Field, path: tuple[str, ...]) -> None:
        for key, field in declared.fields.items():
            if field.link and field.link not in catalog.collections:
                message = f'there is no collection "{field.link}"'
                hint = did_you_mean(field.link, catalog.collections)
                log.error("bad-setting", field.origin.child("link").span, message, hint)
            if not (field.formula or collection.has_key(path, key)):
                _warn_if_slip(key, declared, path, collection, log)
            elif field.unit_from and not field.formula:
                _check_unit_key(field, (*path, key), collection, log)
            visit(field, (*path, key))

    visit(collection.settings.root, ())


def _check_unit_key(field: Field, path: tuple[str, ...], collection: Collection, log: Log) -> None:
    """Report a `unit_from` that names no key. It would silently leave every number bare."""
    keys = collection.written_keys(path[:-1]) | collection.written_keys(path)
    if field.unit_from.casefold() not in map(str.casefold, keys):
        message = f'no record in {collection.name} has the key "{field.unit_from}"'
        hint = did_you_mean(field.unit_from, keys)
        log.error("unknown-field", field.origin.child("unit_from").span, message, hint)


def _warn_if_slip(
    key: str, holder: Field, path: tuple[str, ...], collection: Collection, log: Log
) -> None:
    """Warn if a declared field that no record has looks like a typo of a key that they have.

    Declaring a field before any record has it is fine. If only one record has the other spelling,
    the typo is more likely in that record, and is reported there.
    """
    written, field = collection.written_keys(path), holder.fields[key]
    group, dot, inner = key.partition(".")
    meant = closest(key, written.keys() - holder.fields.keys())
    if dot and group in written:
        hint = f"write {group}: {{fields: {{{inner}: …}}}}"
    elif (
        meant
        and collection.has_key(path, meant, times=2)
        and not any(map(str.isdigit, {*key} ^ {*meant}))
    ):
        hint = f'did you mean "{meant}"?'
    else:
        return
    log.warning("near-miss-key", field.origin.span, f'no record has the field "{key}"', hint)
