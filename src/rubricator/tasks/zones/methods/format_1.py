"""The features of the `light` models of model format 1, whose files name none. This list must never change.

The first release's models read only the columns before "commas".
"""

_ROLES = "title heading paragraph list_item contents_entry signature form table".split()
_CLOSERS = "lower upper digit stop comma colon semicolon dash close quote blank ask".split()
_CUES = (
    "agreement party between made entity seat alias whereas recitals wishes therefore agree follows shall here witness "
    "signature field remainder attachment attachments contents legend letter terms remedy secrecy this you we science "
    "report fund decree manual lease"
).split()
_LANDMARKS = (
    *("parties", "whereas", "therefore", "first section", "later section", "witness", "signature"),
    *("attachment", "attachment heading", "contents entry", "long block"),
)
_BEARINGS = ("here", "behind", "ahead", "near behind", "near ahead")
_ZONES = "cover contents introduction recitals body signatures attachments".split()

FORMAT_1_FEATURES = (
    *(f"role is {role}" for role in _ROLES),
    *("at depth 0", "at depth 1", "at depth 2", "run in", "under an attachment", "under a section"),
    *("length", "share of small letters", "share of capitals", "share of digits"),
    *("has a blank", "has a quote", "has many stops", "opens with a small letter"),
    *(f"ends with {kind}" for kind in _CLOSERS),
    *("share of capitalised words", "share of words in capitals"),
    *("number is arabic", "number is a capital", "number is upper roman", "has a bullet"),
    *("has a marker", "number has a word", "number is 1", "number has parts"),
    *(f"has cue {cue}" for cue in _CUES),
    *(f"opens with cue {cue}" for cue in _CUES),
    *("text before", "text after", "share read", "earliness"),
    *(f"{landmark} {bearing}" for landmark in _LANDMARKS for bearing in _BEARINGS),
    *("is placed", "on the first page", "opens a page", "ends a page", "centred", "in the right half"),
    *("size", "bold", "gap above", "on a sparse page"),
    *("commas", "colons", "brackets", "quotes", "count of cue entity", "count of cue shall", "repeats an opener"),
    *(f"{whose} like {zone}" for whose in ("reads", "earlier reads", "later reads", "page reads") for zone in _ZONES),
)
