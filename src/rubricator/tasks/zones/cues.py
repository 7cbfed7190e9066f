"""Words that tell contracts and their parts from other text, grouped by meaning over several languages."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from rubricator.arrays import Array
from rubricator.structure.text import TextStatistics, hash_words

CUES = {
    "agreement": "agreement contract deed lease amendment undertaking indenture vertrag vereinbarung vertrags "
    "vertrages contrat accord convention contrato acuerdo acordo contratto accordo overeenkomst",
    "party": "party parties partei parteien vertragsparteien partie parte partes parti partij partijen",
    "between": "between among amongst zwischen entre tra fra tussen",
    "made": "made entered dated effective executed concluded geschlossen conclu celebrado stipulato gesloten",
    "entity": "inc llc ltd limited corporation corp company plc gmbh ag lp llp sarl bv",
    "seat": "organized organised incorporated registered offices principal located address having sitz siège "
    "domicilio sede",
    "alias": "hereinafter collectively individually referred called nachfolgend dénommée adelante doravante hierna",
    "whereas": "whereas considérant attendu considerando premesso overwegende",
    "recitals": "recitals recital witnesseth background preamble preliminary präambel vorbemerkung préambule "
    "antecedentes exponen premesse considerandos overwegingen",
    "wishes": "desires desire wishes wish willing intends intend engaged requested owns beabsichtigt souhaite desea",
    "therefore": "therefore consideration foregoing premises sufficiency intending daher conséquence tanto portanto",
    "agree": "agree agreed agrees vereinbaren conviennent convenu acuerdan acordam convengono overeen",
    "follows": "follows following folgendes suit siguiente seguinte segue volgt",
    "shall": "shall must doit devra deberá deverá dovrà zal verpflichtet",
    "here": "hereby herein hereof hereto hereunder herewith hiermit présentes présent presente",
    "witness": "witness whereof sincerely truly faithfully yours urkund foi fe fede aldus",
    "signature": "signature signatures signed signatory duly authorized authorised unterschrift signé firma "
    "assinatura handtekening",
    "field": "by name title its date print printed attest",
    "remainder": "remainder intentionally blank",
    "attachment": "exhibit schedule annex appendix attachment annexure addendum anlage anhang annexe anexo allegato "
    "bijlage",
    "attachments": "exhibits schedules annexes appendices attachments anlagen anexos allegati bijlagen",
    "contents": "contents index page inhalt inhaltsverzeichnis sommaire matières índice indice inhoud",
    "legend": "confidential execution copy version redacted omitted treatment commission filed portions",
    "letter": "dear gentlemen ladies attention attn re sir sirs",
    "terms": "definitions definition interpretation terms conditions term",
    "remedy": "breach terminate termination indemnify liability governed remedies warranties warrants "
    "obligations kündigung haftung résiliation responsabilité rescisión incumplimiento risoluzione "
    "aansprakelijkheid",
    "secrecy": "disclose disclosure disclosing receiving recipient confidentiality",
    "this": "this diese dieser ce cette este esta questo deze",
    "you": "you your",
    "we": "we our",
    "science": "figure fig et al results paper abstract university study data model method analysis",
    "report": "report annual fiscal million revenue financial statements quarter shareholders",
    "fund": "prospectus fund funds investors sicav ucits fonds investment",
    "decree": "governor order executive emergency mayor gesetz act regulation",
    "manual": "manual chapter guide specification example note user system document",
    "lease": "licensor licensee buyer seller purchaser supplier customer lender borrower tenant landlord "
    "employee employer contractor consultant distributor",
}
CUE = {name: number for number, name in enumerate(CUES)}


@cache
def _lexicon() -> tuple[Array, Array]:
    hashes = hash_words(" ".join(CUES.values()).split())
    meanings = np.repeat(np.arange(len(CUES)), [len(words.split()) for words in CUES.values()])
    order = hashes.argsort(kind="stable")
    return hashes[order], meanings[order]


class CuedText(TextStatistics):
    """`cue` gives each word's meaning, or `len(CUES)`; `cue_counts` has a row a text and a column a meaning."""

    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__(texts)
        hashes, meanings = _lexicon()
        places = hashes.searchsorted(self.word_hashes).clip(max=len(hashes) - 1)
        self.cue = np.where(hashes[places] == self.word_hashes, meanings[places], len(CUES))
        cells = np.repeat(np.arange(len(texts)) * (len(CUES) + 1), self.word_count) + self.cue
        self.cue_counts = np.bincount(cells, minlength=len(texts) * (len(CUES) + 1)).reshape(len(texts), -1)[:, :-1]

    def cue_at(self, position: int) -> Array:
        """The meaning of each text's word at this position."""
        cues = np.hstack([self.cue, len(CUES)]).take(self.first_word + position, mode="clip")
        return np.where(self.word_count > position, cues, len(CUES))
