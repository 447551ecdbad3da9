"""Stands before and after the reading of a table's rows: it settles their ids, and then keeps what was corrected."""

from collections.abc import Iterator, Sequence
from copy import copy

from monitor.actions.records.imports import Imported
from monitor.actions.records.sheets.again.layers import Layer
from monitor.actions.records.sheets.register import Register
from monitor.ingest.sheets.columns import OF_FACILITIES
from monitor.ingest.sheets.rows import Row, Rows
from monitor.model.errors import BadInput, inside, quoted
from monitor.model.fields import counted
from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.again.altered_ids import AlteredIds, looks_like_a_date
from monitor.model.records.again.answers import Asking, Difference, Numbering
from monitor.model.records.agreements import Agreement, AtSite
from monitor.model.records.base import Named
from monitor.model.records.import_runs import Stored
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.store.records import records

_KINDS: dict[str, type[Named]] = {
    "sites": Site,
    "parties": Party,
    "agreements": Agreement,
    "permits": Permit,
    "guarantees": Guarantee,
}
Found = Sequence[tuple[tuple[int], Named]]


class Guard:
    def __init__(self, register: Register, rows: Rows, name: str) -> None:
        self._register = register
        self._rows = rows
        self._name = name
        self._answers = rows.choices.answers
        self._numbering: Numbering | None = None
        self.prefix = self._answers.prefix
        """Of the layer that the rows turned out to be of."""

    def settled(self) -> Rows:
        """A copy with the ids that are stored. It shares its faults with the original."""
        given: Sequence[Row] = self._rows.all
        kind = self._rows.kind
        if self._answers.ids == "renumbered" and kind not in OF_FACILITIES:
            raise BadInput("Only facilities can be found by their place when they have been renumbered.")
        if kind in OF_FACILITIES:
            layer = Layer(self._register, self._rows, given, self._name)
            ids, unclear = layer.ids()
            self._numbering = layer.to_remember
            self.prefix = layer.prefix
            given = self._respelled(given, "agreement", *self._ids(given, Agreement, "agreement"))
        else:
            ids, unclear = self._ids(given, _KINDS[kind], "id") if kind in _KINDS else ({}, {})
            given = self._in_their_layer(given)
        settled = copy(self._rows)
        settled.all = self._respelled(given, "id", ids, unclear)
        if kind in OF_FACILITIES:
            self._rows.facility_ids = {row.fields["id"] for row in settled.all}
        dates = [one for one in ids.values() if looks_like_a_date(one)]
        if dates:
            self._register.notes.append(f"Ids such as {dates[0]} look like dates that a spreadsheet made of 3-12.")
        return settled

    def keeping_corrections(self, found: Found, known_faults: int) -> Found:
        db = self._register.session.db
        edits = self._register.edits
        versions = {}
        for kind in dict.fromkeys(type(record) for _, record in found):
            ids = {record.id for _, record in found if type(record) is kind}
            if kind is Facility:  # The most numerous, and one version has nothing to keep.
                ids &= set(records.revised(db, kind.noun))
            versions[kind] = records.versions(db, [kind], ids)
        kept = []
        pairs = []
        for place, record in found:
            past = versions[type(record)].get(record.id, [])
            row = self._register.changed[type(record), record.id]
            with self._rows.blamed(row):
                kept.append((place, edits.kept_in(record, past)))
                pairs += [(row, past[-1].record, kept[-1][1])] if past else []
        self._rows.check(known_faults)
        if not self._answers.ids:
            self._ask_about_ids([one for one in pairs if type(one[1]) is _KINDS.get(self._rows.kind)])
        edits.check()
        if not self._answers.owners:
            self._ask_about_owners(pairs)
        return kept

    def finish(self, result: Imported, stored: Stored) -> Stored:
        """Adds to the result, and to what the import is to be remembered by."""
        edits = self._register.edits
        result.corrections = edits.corrections
        result.overwrites = self._answers.edits == "overwrite"
        altered = [f"{text} as {whole}" for text, whole in (self._register.respelled | edits.damaged).items()]
        if altered:
            more = f", and {len(altered) - 5:,} more" if altered[5:] else ""
            result.warnings.insert(0, f"Ids in another spelling were read as stored: {', '.join(altered[:5])}{more}.")
        return stored.model_copy(update={"origin": "table", "numbering": self._numbering, "seen": tuple(edits.seen)})

    def _respelled(self, given: Sequence[Row], field: str, ids: dict[str, str], unclear: dict[str, str]) -> list[Row]:
        settled = []
        for row in given:
            text = row.fields.get(field, "")
            if text in unclear:
                self._rows.blame(row.number, (field,), unclear[text])
            else:
                settled.append(
                    row._replace(fields=row.fields | {field: ids[text]}) if ids.get(text, text) != text else row
                )
        return settled

    def _ids(self, given: Sequence[Row], kind: type[Named], field: str) -> tuple[dict[str, str], dict[str, str]]:
        """The stored id for each in the file; and the fault of each that could be several."""
        listed = {row.fields[field]: None for row in given if field in row.fields}
        ids = {}
        unclear = {}
        for text in listed:
            try:
                ids[text] = self._register.mended(kind, text, listed)
            except ValueError as error:
                unclear[text] = str(error)
        return ids, unclear

    def _in_their_layer(self, given: Sequence[Row]) -> Sequence[Row]:
        """A log may name facilities by the numbers that they have in a layer which was loaded beside another."""
        register = self._register
        prefix = self._answers.prefix
        named = {row.fields["facility"]: row for row in reversed(given) if "facility" in row.fields}
        layers = {one.prefix.casefold(): one for one in reversed(register.origins.numberings) if one.prefix}
        if prefix and (not named or prefix.casefold() not in layers):
            cause = "no layer was loaded under that name" if named else "these rows name no facility"
            raise BadInput(f"They cannot be of the layer {quoted(prefix[:-1])}: {cause}.")
        if prefix:
            return list(self._prefixed(given, layers[prefix.casefold()]))
        known = register.every(Facility) if layers else {}
        for layer in layers.values() if not self._answers.ids else ():
            both = [text for text in named if text in known and layer.id_of(text) in known]
            # One that names the other layer's facilities in full has shown how it tells the two apart.
            if both and not any(text.startswith(layer.prefix) for text in named):
                cause = f"The facilities that it names could be those of the layer {quoted(layer.prefix[:-1])}."
                noun = self._rows.table.noun
                places = [
                    Difference(f"{noun} {named[text].number}", f"Facility {text} or {layer.id_of(text)}", text)
                    for text in reversed(both)
                ]
                raise Asking("ids", cause, places, ("same", "beside"))
        return given

    def _prefixed(self, given: Sequence[Row], layer: Numbering) -> Iterator[Row]:
        prefix = layer.prefix
        known = [one.removeprefix(prefix) for one in self._register.ever(Facility) if one.startswith(prefix)]
        in_layer = {*known, *layer.ids}
        altered = AlteredIds(in_layer, self._register.session.today)
        for row in given:
            with self._rows.blamed(row.number), inside("facility"):
                text = row.fields.get("facility", "").removeprefix(prefix)
                meant = text if text in in_layer else altered.meant(text) or text
                yield row._replace(fields=row.fields | ({"facility": layer.id_of(meant)} if text else {}))

    def _ask_about_ids(self, pairs: Sequence[tuple[int, Named, Named]]) -> None:
        """Two lists of sites, parties or agreements may each be numbered from 1."""
        others = [one for one in pairs if _is_another(*one[1:])]
        if others and (isinstance(others[0][1], AtSite | Guarantee) or len(others) > max(1, len(pairs) // 2)):
            noun = self._rows.table.noun
            count = f"{len(others):,} {noun}{'s' if others[1:] else ''}"
            cause = f"{count} would overwrite another {others[0][1].noun} that has the same id."
            found = [Difference(f"{noun} {row}, id {old.id}", _marks(old), _marks(new)) for row, old, new in others]
            raise Asking("ids", f"{cause} If they are not the same, give them other ids in the file.", found, ("same",))

    def _ask_about_owners(self, pairs: Sequence[tuple[int, Named, Named]]) -> None:
        """Another first party takes over the past too, which is wrong if the place was sold or handed over."""
        register = self._register
        names = {one.id: one.name or one.id for one in register.every(Party).values()}
        found = []
        for row, old, new in pairs:
            if not isinstance(old, AtSite) or not isinstance(new, AtSite) or old.party == new.party:
                continue
            is_answered = (self._answers.ids and _is_another(old, new)) or (
                self._answers.edits == "overwrite" and register.once_had(old, "party", new.party)
            )
            if not is_answered:
                where = f"{self._rows.table.noun} {row}, {old.noun} {old.id}"
                found.append(Difference(where, names.get(old.party, old.party), names.get(new.party, new.party)))
        if found:
            cause = (
                f"The file gives {counted(len(found), 'agreement' if self._rows.kind != 'permits' else 'permit')} "
                "another owner, who would then have owed everything from the start. Where it changed hands, record a "
                "transfer on its page or import a table of transfers, and then import this file again."
            )
            raise Asking("owners", cause, found)


def _telling(record: Named) -> list[str]:
    names = ("site", "party") if isinstance(record, AtSite) else ("under", "number", "name")
    return [getattr(record, name) or "" for name in names if hasattr(record, name)]


def _is_another(old: Named, new: Named) -> bool:
    """All that tells it from others is new. A name that only gained or lost words is not."""
    pairs = zip(_telling(old), _telling(new), strict=True)
    words = [(set(one.casefold().split()), set(other.casefold().split())) for one, other in pairs]
    return not any(one <= other or other <= one for one, other in words)


def _marks(record: Named) -> str:
    return ", ".join(_telling(record))
