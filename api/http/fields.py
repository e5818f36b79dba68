"""What requests share: their inputs, and the choice of measure, datasets and settings.

A request holds only the fields that are declared for it. That is what keeps the facade's paths and
URLs, such as `snippets_from`, out of a client's reach.
"""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from semkin.api.http import limits
from semkin.engine.measures import DEFAULT_MEASURE, MEASURES
from semkin.engine.scoring.measure import Setting

NameField = Annotated[str, Field(max_length=200)]
NamesField = Annotated[list[NameField], Field(max_length=100)]
TextField = Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARACTERS)]
InputField = Annotated[
    TextField | Annotated[list[TextField], Field(min_length=1, max_length=limits.SET_MEMBERS)],
    Field(union_mode="left_to_right", description="A text, a concept's id, or a set of those"),
]
BatchField = Annotated[list[InputField], Field(max_length=limits.BATCH, fail_fast=True)]
CountField = Annotated[int, Field(ge=1, le=limits.RESULTS)]
OntologyField = Annotated[
    NameField | NamesField | None,
    Field(description="One ontology, or several to join. The default: wordnet"),
]
WriteField = Annotated[
    NameField | None,
    Field(description="In Neo4j, store what is found as relationships of this type"),
]


def example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def keywords(self, *but: str) -> dict[str, Any]:
        """The fields that were given, so that the facade's own defaults hold for the rest."""
        values, given = self.__dict__, self.model_fields_set.difference(but)
        return {name: values[name] for name in given if values[name] is not None}


def column(description: str, default: Any = None) -> Any:
    """A field that names one or more of a table's columns, which the page then offers."""
    return Field(default, description=description, json_schema_extra={"x-column": True})


class TableOptions(Body):
    header: bool | None = Field(None, description="Whether a table has a row of headings")
    sheet: NameField | None = Field(None, description="A workbook's sheet")
    encoding: NameField | None = Field(None, description="Of text files. The default: found")


class _Datasets(Body):
    ontology: OntologyField = None
    corpus: NameField | None = None
    collection: NameField | None = None
    model: NameField | None = Field(None, description="One that the service was started with")


def _setting_fields() -> dict[str, Any]:
    users: dict[str, list[str]] = {}
    settings: dict[str, Setting] = {}
    for measure in MEASURES.values():
        for setting in measure.settings:
            users.setdefault(setting.name, []).append(measure.name)
            settings[setting.name] = setting
    kinds = {
        name: NameField if isinstance(s.default, str) else type(s.default)
        for name, s in settings.items()
    }
    return {
        name: (kind | None, Field(None, description=f"A setting of {', '.join(users[name])}"))
        for name, kind in kinds.items()
    }


if TYPE_CHECKING:
    SettingsBody = _Datasets
else:
    SettingsBody = create_model(
        "SettingsBody",
        __base__=_Datasets,
        __doc__="Datasets and a measure's settings, as `GET /v1/measures` describes them.",
        **_setting_fields(),
    )


class ScoringRequest(SettingsBody):
    measure: NameField | None = Field(None, description=f"The default: {DEFAULT_MEASURE}")
    settings: SettingsBody | None = Field(
        None, description="The `settings` of an earlier result. Top-level fields override them."
    )

    def keywords(self, *but: str) -> dict[str, Any]:
        given = super().keywords("settings", *but)
        return self.settings.keywords() | given if self.settings else given
