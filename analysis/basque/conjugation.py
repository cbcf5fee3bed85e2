"""Conjugated Basque verbs: the four auxiliaries, and the few verbs that need none.

A pattern is a row of slots joined by `-`. A slot lists its choices with commas, or names a set of
person markers in capitals.
"""

from collections.abc import Iterator
from itertools import product

from rootdex.analysis.basque.declension import (
    AFTER_CONSONANT,
    BARE,
    Endings,
    after,
    cheapest,
    declined,
)

AUXILIARIES = ("izan", "edun", "edin", "ezan")

_MARKERS = {
    "BY": ",t,gu,zu,zue,te",  # the ergative: who acts
    "TO": "t,o,gu,zu,zue,e",  # the dative, at the end of a word
    "FOR": "da,o,gu,zu,zue,e",  # the dative, before another marker
    "WHO": "n,z,gen,zen",  # the subject in the past
    "IF": "n,l,gen,zen",  # the subject in the hypothetical
    "THEY": "e,te",
}

# Where two verbs share a form, as edun and esan share dio, the first keeps it.
_PRESENT = {
    "izan": """naiz,haiz,da,gara,zara,zarete,dira,dire,gira,zira,zirezte
        nintza,hintza,litza,gina,zina,lira,da,dira-teke-,te
        natzai,zai,zaizki,gatzaizki,zatzaizki-TO nintzai,litzai,litzaizki-FOR-ke""",
    "edun": """du-BY ditu,gaitu,zaitu-,t,gu,zu,zue,zte nau-,zu,zue,te hau-t,gu,te zaituzte-t,gu,te
        di,dizki-t di,dizki-FOR-BY duke-BY
        IF-u,itu-ke lu,zenu-kete litu,zenitu-zke,zkete nitu,genitu-zke IF-i,izki-FOR-ke,kete
        nindu,gintu,zintu-ke,zke-,te dau-t,ku,zu,tzu,zki,zkigu""",
    "edin": """nadi,hadi,dadi,ledi,bedi gaite,zaite,daite,dite,lite,bite-z zaitezte
        nai,hai,dai,li,nin,di-teke gai,zai,dai,li,gin,zin,di-tezke-,te
        daki,dakizki,naki,leki,lekizki-FOR-ke daki,dakizki-o dakizkie""",
    "ezan": """deza,ditza-,ke-BY naza,gaitza,zaitza-ke-BY naza,gaitza,zaitza-zu,zue,te
        dieza,diezazki-,io,ie,da,gu,zu,zue,o,e-,ke-BY
        IF-eza,itza-,ke-,te IF-ieza,iezazki-io,ie,da,gu,zu,o,e-ke-,te eza,itza-zu,zue
        ieza,iezazki-io,ie,da,gu,o,e-zu,zue""",
    "egon": """nago,hago,dago,gaude,zaude,zaudete,daude,bego
        nengo,lego,geunde,zeunde,leude-ke dago,lego-ki,zki-TO legoki-FOR-ke""",
    "joan": "noa,hoa,doa,goaz,zoaz,zoazte,doaz,lihoa,goazen doa-ki,zki-TO",
    "etorri": "nator,hator,dator,gatoz,zatoz,zatozte,datoz,letor,letorke dator,datoz,nator-ki-TO",
    "ibili": "nabil,habil,dabil,gabiltza,zabiltza,zabiltzate,dabiltza,dabiltz dabil-ki-TO",
    "eduki": "dauka,dauzka,nauka,gauzka,zauzka-BY IF-euka,euzka-,ke-,te",
    "jakin": "daki,dakizki-BY IF-eki-,te",
    "eraman": "darama,daramatza,daramazki,narama,garamatza-BY daroa-BY",
    "ekarri": "dakar,dakartza-,te,gu,zu dakart dakar-ki,zki-FOR-,te lekar-,ke",
    "erabili": "darabil,darabiltza-BY",
    "iruditu": "dirudi-BY lirudi-,ke",
    "iraun": "dirau-BY",
    "jardun": "dihardu-BY",
    "iritzi": "deritz,deritzo,deritze-BY",
    "esan": "diost,diosku diotso-BY",
    "etzan": "datza,dautza",
    "jario": "dari-TO",
    "eman": "dema-gun",
    "egin": "dagi-BY egi-zu,zue",
}
# Without the -n that ends every past form.
_PAST = {
    "izan": """nintze,hintze,ze,gine,zine,zinete,zire za,zira,nintza,gina,zina-tekee
        nintzai,zitzai,zitzaizki,gintzaizki-FOR-,kee""",
    "edun": """WHO-ue,itue,ukee,ituzkee z,zen-ute,ituzte,ukete,ituzkete
        nindu,gintu,zintu-e,da,gu,zu,zue,te,zte WHO-i,izki-FOR-,te,kee""",
    "edin": """nendi,zedi,ginteze,zinteze,ziteze ni,zi,nin-tekee zi,gin,zin-tezkee
        zeki,zekizki-o,okee""",
    "ezan": "WHO-eza,itza-,te,kee,kete WHO-ieza,iezazki-io,ie,da,gu,zu,o,e-,te,kee,kete",
    "egon": "nengoe,zegoe,geunde,zeunde,zeundete,zeude zego-ki,zki-FOR",
    "joan": "nindoa,zihoa,gindoaze,zindoaze,zihoaze zihoa-ki,zki-FOR",
    "etorri": "nentorre,zetorre,gentoze,zentoze,zetoze zetor,zetoz-ki-FOR",
    "ibili": "nenbile,zebile,genbiltza,zenbiltza,zebiltza,zebiltze",
    "eduki": "WHO-euka,euzka-,te",
    "jakin": "WHO-eki,ekizki-THEY",
    "eraman": "WHO-erama,eramatza-,te",
    "ekarri": "WHO-ekar-re,te,tza,tzate",
    "erabili": "WHO-erabil-e,te,tza,tzate",
    "iruditu": "zirudi-THEY",
    "iraun": "zirau-THEY",
    "jardun": "WHO-ihardu-THEY",
    "iritzi": "WHO-eritzo-,te",
    "esan": "WHO-ioe",
    "etzan": "zetza,zeutza",
    "jario": "zeri-FOR",
}
# These follow ba-, as in bagina (if we were). By themselves they are other words: zina, lira.
_CONDITIONAL = {
    "izan": "nintz,litz,gina,zina,zinete,lira nintzai,litzai,litzaizki-FOR",
    "edun": "IF-u,itu lu,zenu-te litu,zenitu-zte IF-i,izki-FOR",
    "egon": "nengo,lego,geunde,zeunde,leude",
}
# The familiar hika address, and other forms that news seldom has. Any listed word that is spelled
# alike is likelier: badian is "in the bay", and gaitza is "the harm".
_RARE_PRESENT = {
    "izan": "gare,zare zai,zaizki-k",
    "edun": """du,ditu,nau,gaitu,dio,dizkio,digu,die,dida-k di,diti,dizki-at,nat,agu,nagu,k
        dun,ditun,naun""",
    "ezan": "naza,gaitza,zaitza-,t,gu eza,itza-k",
    "egon": "zegok,gaudek,nagok,dagok",
    "jakin": "dakik,zekiat",
}
_RARE_PAST = {"edun": "hue,hua,nia,zia,zitua"}
_USUAL = 2
_RARE = 9

SUBORDINATE = cheapest(
    declined({"la": 0, "lako": 1, "larik": 2, "lakoan": 3, "larako": 6, "no": 6}),
    after("n", AFTER_CONSONANT | {"ez": 1, "ean": 1, "ik": 2, "etz": 4, "tz": 4}, 1),
    {"n": 0},
)
"""What follows a linking stem: due-n, due-la, due-lako, due-n-ean, due-n-arekin."""


def _expand(patterns: str) -> Iterator[str]:
    for pattern in patterns.split():
        slots = [_MARKERS.get(slot, slot).split(",") for slot in pattern.split("-")]
        yield from map("".join, product(*slots))


def _linking_stem(form: str) -> str:
    """A present form as it stands before -n and -la: dut gives duda, and dira gives dire."""
    if form in {"da", "dira", "gara", "zara", "gira", "zira", "dabiltza", "gabiltza"}:
        return form[:-1] + "e"
    if form.endswith(("du", "tu", "au", "ago", "ke", "aki", "udi", "z", "l")):
        return form + "e"
    return form[:-1] + {"t": "da", "k": "a", "n": "na", "r": "rre"}.get(form[-1], form[-1])


def _with_prefixes(forms: dict[str, str]) -> dict[str, str]:
    """Add ba- (if, indeed) and bait- (because), which merges with the first consonant."""
    merged = {"d": "bait", "g": "baik", "z": "baitz", "n": "bain", "l": "bail", "h": "baih"}
    return {
        **{merged[form[0]] + form[1:]: verb for form, verb in forms.items() if form[0] in merged},
        **{"ba" + form: verb for form, verb in forms.items() if form[0] in merged},
        **forms,
    }


def _forms(table: dict[str, str]) -> dict[str, str]:
    return {form: verb for verb in reversed(table) for form in _expand(table[verb])}


def _linking_stems(present: dict[str, str]) -> dict[str, str]:
    return {_linking_stem(form): verb for form, verb in present.items()}


def conjugate() -> Iterator[tuple[dict[str, str], Endings, int]]:
    """Groups of stems, each stem with its verb, and the endings and the cost of the group."""
    present, rare = _forms(_PRESENT), _forms(_RARE_PRESENT)
    irregular = {"dioe": "esan", "dabiltza": "ibili", "gabiltza": "ibili"}
    yield _with_prefixes(present), BARE, _USUAL
    yield _with_prefixes(_linking_stems(present) | _forms(_PAST) | irregular), SUBORDINATE, _USUAL
    conditional = _forms(_CONDITIONAL)
    prefixed = _with_prefixes(conditional)
    yield {form: prefixed[form] for form in prefixed if form not in conditional}, BARE, _USUAL
    yield _with_prefixes(rare), BARE, _RARE
    yield _with_prefixes(_linking_stems(rare) | _forms(_RARE_PAST)), SUBORDINATE, _RARE
