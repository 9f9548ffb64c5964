"""The words that Sourcebook adds to a document. Every output takes them from here."""

DISPUTED_MARK = "†"
RECONCILIATION = f"{DISPUTED_MARK} Source reconciliation"
IS_USED = " is used."
ALSO_GIVEN = " Also given: {value}"

SECTION = "Section"
OPENING = "the opening"  # The text before the first section.
OF_DOCUMENT = "{name} of {title}"
SOURCES = "Sources"
IN_ALL = " ({count:,} in all)"
LISTED_IN = "{count:,} in all, listed under "
SOURCE_MAP = "Source map"
REFERENCES = "References"
OTHER_SOURCES = "Other sources"
USED_IN = "Used in"
ON_ONE_PAGE = "On one page"
EDITED_BY = "Edited by {names}"
EDITOR, EDITORS = "{names} (ed.)", "{names} (eds.)"
ARCHIVED = "Archived"
ACCESSED = "Accessed {date}"

STATUS = "Status: "
# For each status: a sentence about one record, and about several.
HAS_STATUS = {
    "draft": (" is a draft.", " are drafts."),
    "contested": (" is contested.", " are contested."),
    "deprecated": (" is deprecated.", " are deprecated."),
}
AND = " and "
MORE = "{count:,} more"

LEFT_OUT = "Left out: "
NO_DATA = "no data"
FROM_TO = "{first} to {last}"
AND_MORE_GAPS = ", and {count:,} more."
RIDGE_POINT = "Ridge point"
INTENSITY, ATTAINABLE_RATE = "Arithmetic intensity", "Attainable rate"
LOG_SCALE = "log scale"
POWERS_OF_TEN = {6: "million", 9: "billion", 12: "trillion"}
# What a screen reader calls a chart.
CHARTS = {
    "bar": "Bar chart",
    "stack": "Stacked bar chart",
    "line": "Line chart",
    "scatter": "Scatter chart",
    "roofline": "Roofline chart",
}
CHART_OF, AGAINST, FOR_SERIES = "{kind} of {y}", " against {x}", ", for {names}"

RANK = "#"
TOTAL = "Total"
# After a figure in the Total row that is not a sum.
TOTAL_KINDS = {"mean": "mean", "median": "median", "min": "lowest", "max": "highest"}
KNOWN_OF = "{known} of {rows} known"
BEST = {"max": "highest", "min": "lowest"}
# The formulas on the cards of a total and of a rank.
TOTAL_FORMULA = "{function} of “{column}” in {rows}"
ONE_ROW, ROWS = "the only row", "the {count} rows shown"
RANK_FORMULA = "position when sorted by {keys}"
