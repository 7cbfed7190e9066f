"""Words that tell contracts and their parts from other text, grouped by meaning over several languages."""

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
